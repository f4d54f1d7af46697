import type { BareRepository } from './git.js';

export interface ChangedFile {
  path: string;
  previousPath: string | undefined;
  status: 'added' | 'removed' | 'modified' | 'renamed';
  oid: string;
  additions: number;
  deletions: number;
  /** The patch, which is absent for a binary file or a pure rename. */
  patch: string | undefined;
}

export interface Hunk {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

const STATUSES: Readonly<Record<string, ChangedFile['status']>> = { A: 'added', D: 'removed', R: 'renamed' };

/** The changed files by path. */
export type Diff = ReadonlyMap<string, ChangedFile>;

/** Each pair of commits is compared once, however many threads ask about it. */
export class Diffs {
  private readonly known = new Map<string, Diff>();

  constructor(private readonly git: BareRepository) {}

  /** The diff as a pull request shows it. */
  shown(from: string, to: string): Diff {
    return this.compare(from, to, '--find-renames', 3);
  }

  /** The diff without context lines. A renamed file appears as removed and added. */
  exact(from: string, to: string): Diff {
    return this.compare(from, to, '--no-renames', 0);
  }

  private compare(from: string, to: string, renames: string, context: number): Diff {
    const key = [from, to, renames, context].join();
    const run = (...options: string[]): string => this.git.diff(from, to, [renames, ...options]);
    const diff =
      this.known.get(key) ?? parseDiff(run('--raw', '-z', '--no-abbrev'), run(`--unified=${context}`));
    this.known.set(key, diff);
    return diff;
  }
}

function parseDiff(raw: string, patches: string): Diff {
  // The list is reversed, since taking from the front of a long array is slow.
  const fields = raw.split('\0').slice(0, -1).reverse();
  const sections = patches.split(/^(?=diff --git )/m).reverse();
  const files: ChangedFile[] = [];
  while (fields.length > 0) {
    const [, , oldOid = '', newOid = '', letter = ''] = (fields.pop() ?? '').split(' ');
    const status = STATUSES[letter.charAt(0)] ?? 'modified';
    const previousPath = status === 'renamed' ? fields.pop() : undefined;
    // Git prints a change of type, such as from file to link, as a deletion and an addition.
    if (letter === 'T') sections.pop();
    const section = sections.pop() ?? '';
    const patch = /^@@[^]*(?=\n)/m.exec(section)?.[0];
    files.push({
      path: fields.pop() ?? '',
      previousPath,
      status,
      oid: status === 'removed' ? oldOid : newOid,
      additions: patch?.match(/^\+/gm)?.length ?? 0,
      deletions: patch?.match(/^-/gm)?.length ?? 0,
      patch,
    });
  }
  return new Map(files.map((file) => [file.path, file]));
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
