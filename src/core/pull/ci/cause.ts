// Why a check is red. Each cause has its own remedy, and only `real` is given to the agent.
import { keyOf } from '../../hash.js';
import { oneLine } from '../../words.js';
import type { Check } from './checks.js';
import { findSign, gistOf, isEvidence, type RuleTopic } from './failure-signs.js';
import { isSameJob, needs } from './jobs.js';
import type { WorkflowFile } from './workflow-file.js';

/** Running workflows store these, so the kinds keep their names. */
export type Diagnosis =
  | /** This change is at fault. `evidence` is a hash of what the check said. */ {
      kind: 'real';
      evidence?: string;
    }
  | /** It only ended because this other job of its workflow run failed. */ { kind: 'sibling'; of: string }
  | /** It fails on the base too. `basePendingAt` is when the base was seen with its own checks unfinished. */ {
      kind: 'base_too';
      baseTip?: string | null;
      basePendingAt?: number;
    }
  | /** It failed on the base that it was run with, and passes there now. */ { kind: 'base_mended' }
  | { kind: 'infrastructure' | 'time_limit' }
  | { kind: 'account'; cause: string }
  | /** It checks the pull request, and not its code. */ { kind: 'rule'; topic: RuleTopic; cause: string }
  | /** There is no evidence of what failed. */ { kind: 'unreadable'; cause: string };

/** What a failed check says: its annotations, its output and its log. */
export interface Failure {
  text: string;
  /** Why there is no log, if there is none. */
  noLog: string | null;
}

/** With these conclusions, the job ended before it could judge the code. */
const INTERRUPTED = ['cancelled', 'startup_failure', 'stale'];
const LONGEST_CAUSE = 200;

/** Finds the failed job that cancelled this one, as in a matrix, or whose failure this one only passes on. */
export function siblingAtFault(
  check: Check,
  failed: Check[],
  file: WorkflowFile | undefined,
): Check | undefined {
  return failed.find((other) => other.key !== check.key && isAtFaultFor(check, other, file));
}

/** Whether a failed check only follows from another one. Fail-fast cancels no job outside its own matrix. */
export function isAtFaultFor(check: Check, other: Check, file: WorkflowFile | undefined): boolean {
  if (other.run === null || other.run.id !== check.run?.id) return false;
  // Where names fit several jobs, two checks can seem to need each other.
  if (needs(check.name, other.name, file) && !needs(other.name, check.name, file)) return true;
  const isCancelledBeside = check.conclusion === 'cancelled' && other.conclusion !== 'cancelled';
  return isCancelledBeside && isSameJob(check.name, other.name, file) !== false;
}

/** Tells the cause from the check's own words. The base may still turn out to be at fault for `real` or `unreadable`. */
export function causeIn({ name, conclusion }: Check, { text, noLog }: Failure): Diagnosis {
  if (conclusion === 'timed_out') return { kind: 'time_limit' };
  const sign = findSign(name, text);
  const cause = oneLine(sign?.line.replace('##[error]', '') ?? '', LONGEST_CAUSE);
  if (sign?.kind === 'account') return { kind: 'account', cause };
  if (sign && sign.kind !== 'rule') return { kind: sign.kind };
  if (INTERRUPTED.includes(conclusion ?? '')) return { kind: 'infrastructure' };
  if (sign) return { kind: 'rule', topic: sign.topic, cause };
  if (noLog !== null && !isEvidence(name, text)) return { kind: 'unreadable', cause: `${noLog}.` };
  return { kind: 'real', evidence: keyOf(name, ...gistOf(text)) };
}
