import { groupBy } from '../../core/group-by.js';
import type { Thread } from '../../core/pull/facts.js';

/** Looks up the threads that were opened on a commit. */
export type ThreadsOn = (commit: string | null) => Thread[];

export function byCommit(threads: Thread[]): ThreadsOn {
  const groups = groupBy(threads, ({ comments: [first] }) => first.commit);
  return (commit) => groups.get(commit) ?? [];
}
