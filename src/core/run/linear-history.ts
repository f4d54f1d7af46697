import type { Snapshot } from '../pull/snapshot.js';
import type { Settings } from '../settings.js';

/**
 * Whether only a person's rebase can bring the base into the branch. A native stack must have no merge commits.
 * Elsewhere a squash or a rebase drops them, but a rebase also drops the resolution of a conflict.
 */
export function needsRebase({ pull, forbidsMergeCommits }: Snapshot, { merge }: Settings): boolean {
  if (pull.stack) return true;
  return forbidsMergeCommits === true && merge === 'rebase' && pull.mergeable === 'conflicting';
}
