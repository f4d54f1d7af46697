import type { Pull } from '../facts.js';
import { keyOf } from '../hash.js';
import type { PullRecord } from '../record/record.js';
import type { Settings } from '../settings.js';

/** The key of the readiness report that calls this head green. */
export function greenKey(sha: string): string {
  return keyOf('green', sha);
}

/** What a run leaves that is lost just after its merge: the head that it called green is merged, and the branch stays. */
export function isBranchLeft(
  { state, head, branchTip }: Pick<Pull, 'state' | 'head' | 'branchTip'>,
  { said }: PullRecord,
  { merge, deleteBranch }: Settings,
): boolean {
  return (
    state === 'merged' &&
    branchTip === head &&
    merge !== 'off' &&
    deleteBranch &&
    said.includes(greenKey(head))
  );
}
