/** The git trailer on togreen's commits. It tells a later run which findings a commit fixed, and in which round. */
export interface Trailer {
  /** The key of the slice, which is the group of findings that this commit fixes. */
  key: string;
  /** How many rounds count toward the cap once this commit is pushed. */
  round: number;
  fixed: string[];
  partial: string[];
  /** The pull request's number. In a stack the commit also shows in other pull requests, which must not count it. */
  pull: number;
}

/** commitlint's conventional preset allows no longer line anywhere in a message. */
export const LONGEST_LINE = 100;

const TRAILER = /^Togreen: v1 key=(\w+) round=(\d+) fixed=([a-z0-9,-]*) partial=([a-z0-9,-]*) pull=(\d+)$/gm;

/**
 * Ids that do not fit on one line go on further lines with the same key. Each line is a whole trailer, so release
 * 0.1.0, which reads only the first, still recognises the commit and its round.
 */
export function trailerLines(trailer: Trailer): string {
  const lines: string[] = [];
  let line: Trailer = { ...trailer, fixed: [], partial: [] };
  for (const list of ['fixed', 'partial'] as const) {
    for (const id of trailer[list]) {
      if (lineOf({ ...line, [list]: [...line[list], id] }).length > LONGEST_LINE) {
        lines.push(lineOf(line));
        line = { ...trailer, fixed: [], partial: [] };
      }
      line[list].push(id);
    }
  }
  return [...lines, lineOf(line)].join('\n');
}

function lineOf({ key, round, fixed, partial, pull }: Trailer): string {
  return `Togreen: v1 key=${key} round=${round} fixed=${fixed.join(',')} partial=${partial.join(',')} pull=${pull}`;
}

export function trailerIn(message: string): Trailer | null {
  const matches = [...message.matchAll(TRAILER)];
  const [, key, round, , , pull] = matches[0] ?? [];
  if (key === undefined) return null;
  // A person's squash can put the trailers of several commits into one message.
  const lines = matches.filter((match) => match[1] === key);
  const ids = (group: number): string[] =>
    lines.flatMap((line) => line[group]?.split(',') ?? []).filter(Boolean);
  return { key, round: Number(round), fixed: ids(3), partial: ids(4), pull: Number(pull) };
}
