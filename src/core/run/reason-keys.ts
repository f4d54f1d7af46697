import { keyOf } from '../hash.js';
import { shortSha } from '../words.js';
import type { CiProblem, Reason } from './reasons.js';

export interface CommentKeys {
  key: string;
  /** The key under which release 0.1.0 posted the same comment, if that differs. */
  formerKey?: string;
}

/**
 * Returns the keys of a reason that is posted as a comment, or null for one that only the status shows. Pull requests
 * store these keys, so they must never change, and no wording may go into them.
 */
export function commentKeysOf(reason: Reason): CommentKeys | null {
  switch (reason.kind) {
    case 'review_stuck':
      // An obstacle such as a spent quota is posted once, whatever the head.
      return { key: keyOf('stuck', reason.bot, reason.obstacle ?? reason.head) };
    case 'ci_blocked':
      return {
        key: keyOf('ci', reason.head, ...reason.problems.map(problemKey).sort()),
        formerKey: keyOf('ci', reason.head, ...reason.problems.map((one) => formerKeyPart(one, reason.head))),
      };
    case 'reply_awaits_approval':
      return { key: keyOf('proposal', reason.id) };
    case 'behind_base':
      return { key: keyOf('behind', reason.head) };
    case 'gate_deadlocked':
      return { key: keyOf('deadlock', reason.verdictKey) };
    default:
      return null;
  }
}

function problemKey(problem: CiProblem): string {
  return problem.kind === 'stalled'
    ? keyOf(problem.kind, Number(problem.awaitsApproval), ...problem.unfinished.toSorted())
    : keyOf(problem.kind, problem.check);
}

/** Release 0.1.0 hashed these sentences into its key. They are never shown, and must not be reworded. */
function formerKeyPart(problem: CiProblem, head: string): string {
  switch (problem.kind) {
    case 'stalled':
      return `CI has no verdict on ${shortSha(head)}: ${problem.detail}.`;
    case 'fails_on_base':
      return `${problem.check} fails on ${problem.base} too, so it is not fixed here.`;
    case 'log_unreadable':
      return `${problem.check} failed, and its log cannot be read: ${problem.cause}`;
    case 'rerun_refused':
      return `${problem.check} could not be rerun: ${problem.cause}`;
    case 'needs_rerun':
      return `${problem.check} was cancelled or failed outside the code. Rerun it.`;
    case 'fix_declined':
      return `${problem.check} still fails.`;
    default:
      return problemKey(problem);
  }
}
