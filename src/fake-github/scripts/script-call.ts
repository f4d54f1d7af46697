import type { Pull } from '../model/pull.js';

/** What a script is told each time that it acts. */
export interface ScriptCall {
  pull: Pull;
  /** The commit that the script works on, which need not be the head any more. */
  head: string;
  /** Reads a file at that commit. */
  read: (path: string) => string | undefined;
  /** How often the script has been called for this pull request, counting this call. */
  count: number;
}

export function callCounter(): (pull: Pull, head?: string) => ScriptCall {
  const counts = new Map<Pull, number>();
  return (pull, head = pull.head) => {
    const count = (counts.get(pull) ?? 0) + 1;
    counts.set(pull, count);
    return { pull, head, count, read: (path) => pull.repo.read(path, head) };
  };
}
