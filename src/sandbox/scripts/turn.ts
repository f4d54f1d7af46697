import type { Pull } from '../model/pull.js';

/** What a script is told each time that it acts. */
export interface Turn {
  pull: Pull;
  /** The commit that it works on, which need not be the head any more. */
  head: string;
  /** A file at that commit. */
  read: (path: string) => string | undefined;
  /** 1 the first time that the script acts on this pull request. */
  count: number;
}

export function turnCounter(): (pull: Pull, head?: string) => Turn {
  const counts = new Map<Pull, number>();
  return (pull, head = pull.head) => {
    const count = (counts.get(pull) ?? 0) + 1;
    counts.set(pull, count);
    return { pull, head, count, read: (path) => pull.repo.read(path, head) };
  };
}
