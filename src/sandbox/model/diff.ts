import type { BareRepository } from './git.js';

export interface ChangedFile {
  path: string;
  previousPath: string | undefined;
  status: 'added' | 'removed' | 'modified' | 'renamed';
  oid: string;
  additions: number;
  deletions: number;
  /** Absent for a binary file or a pure rename. */
  patch: string | undefined;
}

export interface Hunk {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

const STATUSES: Readonly<Record<string, ChangedFile['status']>> = { A: 'added', D: 'removed', R: 'renamed' };

export function changedFiles(git: BareRepository, from: string, to: string): ChangedFile[] {
  const fields = git.diff(from, to, ['--raw', '-z', '--no-abbrev']).split('\0').slice(0, -1);
  const sections = git.diff(from, to, ['--patch']).split(/^(?=diff --git )/m);
  const files: ChangedFile[] = [];
  while (fields.length > 0) {
    const [, , oldOid = '', newOid = '', letter = ''] = (fields.shift() ?? '').split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const previousPath = status === 'renamed' ? fields.shift() : undefined;
    // Git prints a change of type, such as from file to link, as a deletion and an addition.
    const section = sections.splice(0, letter === 'T' ? 2 : 1).at(-1) ?? '';
    const patch = /^@@[^]*(?=\n)/m.exec(section)?.[0];
    files.push({
      path: fields.shift() ?? '',
      previousPath,
      status,
      oid: status === 'removed' ? oldOid : newOid,
      additions: patch?.match(/^\+/gm)?.length ?? 0,
      deletions: patch?.match(/^-/gm)?.length ?? 0,
      patch,
    });
  }
  return files;
}

export function hunks(patch: string): Hunk[] {
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map((match) => ({
    oldStart: Number(match[1]),
    oldCount: Number(match[2] ?? 1),
    newStart: Number(match[3]),
    newCount: Number(match[4] ?? 1),
  }));
}

/** How far a patch without context moves a range of lines. Null when it changes them. */
export function shiftOf(patch: string, first: number, last: number): number | null {
  let shift = 0;
  for (const { oldStart, oldCount, newCount } of hunks(patch)) {
    // A pure insertion names the line before it.
    const start = oldCount === 0 ? oldStart + 1 : oldStart;
    if (start > last) break;
    if (start + oldCount > first) return null;
    shift += newCount - oldCount;
  }
  return shift;
}

/** The hunk that shows a line, cut after that line. Undefined when the patch does not show it. */
export function hunkUpTo(patch: string, line: number, side: 'LEFT' | 'RIGHT'): string | undefined {
  const otherSide = side === 'LEFT' ? /^[+\\]/ : /^[-\\]/;
  for (const text of patch.split(/\n(?=@@)/)) {
    const rows = text.split('\n');
    const [hunk] = hunks(text);
    if (!hunk) continue;
    let current = side === 'LEFT' ? hunk.oldStart : hunk.newStart;
    const index = rows.findIndex((row, at) => at > 0 && !otherSide.test(row) && current++ === line);
    if (index > 0) return rows.slice(0, index + 1).join('\n');
  }
  return undefined;
}
