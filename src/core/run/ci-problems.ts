// What keeps CI from passing that togreen will not mend, so that a person must.
import type { Check } from '../pull/ci/checks.js';
import { clearsBy, hasOpenThreads, isAboutThreads, rerunnable, undiagnosed } from './ci-state.js';
import { isOpen } from './entries.js';
import type { CiProblem } from './reasons.js';
import { isDeclined } from './repairs.js';
import { owesResolution, type RuleInput } from './rule-input.js';

export function ciProblems(input: RuleInput): CiProblem[] {
  const { ci, snapshot } = input;
  if (ci.state === 'pending') return [];
  const runsToRerun = new Set(rerunnable(input).map(({ run }) => run?.id));
  const unread = new Set(undiagnosed(input));
  const problems = ci.failed
    .filter(
      (check) => !runsToRerun.has(check.run?.id) && !unread.has(check) && clearsBy(check, input) === null,
    )
    .flatMap((check) => problemWith(check, input) ?? []);
  // Checks that a person may waive have an entry of their own.
  if (ci.state !== 'stalled' || ci.undecided.length > 0 || snapshot.pull.mergeable === 'conflicting')
    return problems;

  const unfinished = snapshot.ci.others.filter(({ state }) => state !== 'failed' && state !== 'skipped');
  const stalled: CiProblem = {
    kind: 'stalled',
    detail: ci.detail,
    unfinished: unfinished.map(({ name }) => name),
    awaitsApproval: unfinished.some(({ state }) => state === 'awaiting_approval'),
    isOptional: unfinished.some(({ isRequired }) => !isRequired),
  };
  return [stalled, ...problems];
}

/** Returns null for a failed check that togreen is still dealing with. */
function problemWith(failed: Check, input: RuleInput): CiProblem | null {
  const { head, snapshot, ledger, ci } = input;
  const { key, name: check, run, url, isRequired } = failed;
  const diagnosis = head.diagnoses[key];
  const refusal = run && head.reruns[run.id]?.refused;
  switch (diagnosis?.kind) {
    case 'base_too':
      return { kind: 'fails_on_base', check, base: snapshot.pull.base, isOptional: !isRequired };
    case 'unreadable':
      return { kind: 'log_unreadable', check, cause: diagnosis.cause };
    case 'infrastructure':
    case 'time_limit':
      // The fix of another job makes a new head, on which this one runs again too.
      if (input.entries.some(({ kind, stage }) => kind === 'ci' && stage !== 'decided')) return null;
      if (refusal) return { kind: 'rerun_refused', check, cause: refusal };
      return diagnosis.kind === 'time_limit'
        ? { kind: 'time_limit', check, url }
        : { kind: 'needs_rerun', check };
    case 'account':
      return { kind: 'account', check, cause: diagnosis.cause };
    case 'rule':
      if (isAboutThreads(failed, input) && hasOpenThreads(snapshot) && isWorkingOnThreads(input)) return null;
      return { kind: 'rule', check, topic: diagnosis.topic, cause: diagnosis.cause };
    case 'sibling':
      if (ci.failed.some(({ name }) => name === diagnosis.of)) return null;
      return { kind: 'sibling_failed', check, sibling: diagnosis.of };
    case 'real':
      return isDeclined(ledger, 'ci') ? { kind: 'fix_declined', check } : null;
    case 'base_mended':
    case undefined:
      return null;
  }
}

function isWorkingOnThreads({ entries, settings }: RuleInput): boolean {
  return entries.some(
    (entry) => entry.finding.threadId !== null && (isOpen(entry) || owesResolution(entry, settings)),
  );
}
