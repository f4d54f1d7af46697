import type { Waits } from '../../settings.js';
import { counted, listed, unique } from '../../words.js';
import type { Check } from './checks.js';
import type { CiSummary } from './summary.js';

/** What the checks at the head add up to, and so whether a run waits, fixes a failure or goes on. */
export interface CiVerdict {
  /** `none` means that no CI applies. `stalled` means that nothing more will happen unless a person acts. */
  state: 'passed' | 'none' | 'pending' | 'failed' | 'stalled';
  detail: string;
  failed: Check[];
  /** The checks that only wait for a person to say whether the head needs them. */
  undecided: Check[];
  /** A check is at work or about to start, so a push would cut it short. */
  isRunning: boolean;
  /** The time at which a pending verdict changes, even if the checks stay as they are. */
  until?: number;
}

/** What `judgeCi` needs to know besides the checks themselves. */
export interface CiContext {
  now: number;
  /** The time at which the checks last changed. */
  since: number;
  /** An earlier head had checks, so this one is expected to get some too. */
  hasSeenCi: boolean;
  hasConflict: boolean;
  /** The reruns that togreen has requested, by workflow run id, each with the attempt that failed. */
  reruns: Record<number, { attempt: number; refused?: string }>;
  /** What a person has decided about checks that were in doubt, by their keys. */
  decided?: Record<string, 'waived' | 'needed'>;
}

/** GitHub never says that all checks have been created, so CI passes only after no new one has come for a while. */
const LATE_CHECKS_WAIT_MS = 10_000;
/** A check that no rule requires may never come, so a person is asked about it sooner. */
const EXPECTED_CHECK_WAIT_MS = 20 * 60_000;

export function judgeCi(ci: CiSummary, context: CiContext, wait: Waits): CiVerdict {
  const { now, since, hasSeenCi, hasConflict } = context;
  const { running, required, expected, unapproved, failed, doubtful, waived } = sortChecks(
    ci.others,
    context,
  );
  const lateChecksWait = Math.min(LATE_CHECKS_WAIT_MS, wait.poll, wait.checks);
  const verdict = (state: CiVerdict['state'], detail: string, undecided: Check[] = []): CiVerdict => ({
    ...{ state, detail, failed, undecided },
    isRunning: false,
  });
  const after = (waitMs: number, detail: string, then: CiVerdict, runningMs = 0): CiVerdict => {
    if (now >= since + waitMs) return then;
    const isRunning = now < since + runningMs;
    return {
      ...verdict('pending', detail),
      isRunning,
      until: since + Math.min(waitMs, isRunning ? runningMs : Infinity),
    };
  };
  const afterLateChecks = (then: CiVerdict): CiVerdict =>
    after(lateChecksWait, 'late checks', then, lateChecksWait);
  const missing = [...required, ...expected];
  const hasNoReport = ci.passed + ci.skipped === 0 && ci.others.every(({ state }) => state === 'missing');

  if (hasConflict && (hasNoReport || (missing.length > 0 && running.length === 0)))
    return verdict('stalled', 'a conflict keeps CI from starting');
  if (required.length > 0 && hasNoReport && ci.outlook === 'filtered_out') {
    const never = `${names(required)} is required, but no workflow applies to these files`;
    return after(lateChecksWait, names(required), verdict('stalled', never));
  }
  if (running.length > 0) {
    const unfinished = names([...running, ...missing]);
    return after(wait.ci, unfinished, verdict('stalled', `${unfinished} did not finish in time`), wait.ci);
  }
  if (unapproved.length > 0) return verdict('stalled', `${names(unapproved)} waits for a person's approval`);
  if (failed.length > 0) {
    // What is missing may never come after a failure, as a report of coverage does not.
    const startWait = missing.length > 0 ? wait.checks : 0;
    return after(startWait, names(missing), verdict('failed', `${names(failed)} failed`), startWait);
  }
  if (required.length > 0) {
    const late = verdict('stalled', `${names(required)} did not finish in time`);
    return after(wait.ci, names(missing), late, wait.checks);
  }
  const undecided = [...doubtful, ...expected];
  if (expected.length > 0) {
    const asked = verdict('stalled', doubtsText(undecided), undecided);
    return after(Math.min(wait.ci, EXPECTED_CHECK_WAIT_MS), names(expected), asked, wait.checks);
  }
  if (undecided.length > 0) return afterLateChecks(verdict('stalled', doubtsText(undecided), undecided));
  if (ci.isUnreadable)
    return verdict('stalled', 'the token may not read the checks; use a classic token or a GitHub App');

  const tally = [
    ci.passed > 0 ? `${counted(ci.passed, 'check')} passed` : 'no check passed',
    ...(ci.skipped > 0 ? [`${ci.skipped} skipped`] : []),
    ...(waived.length > 0 ? [`a person waived ${names(waived)}`] : []),
  ].join(', ');
  if (ci.passed > 0) return afterLateChecks(verdict('passed', tally));

  const first = 'the first check';
  if (waived.length > 0) return afterLateChecks(verdict('none', tally));
  if (ci.skipped > 0)
    return after(wait.checks, first, verdict('none', `no check ran, ${ci.skipped} skipped`));
  if (ci.leftOut.length > 0) return after(wait.checks, first, verdict('none', 'no check counts'));
  if (ci.outlook === 'filtered_out') {
    // The checks of an earlier head may have come from a CI that has no workflow file.
    return after(hasSeenCi ? wait.checks : lateChecksWait, first, verdict('none', 'no workflow applies'));
  }
  return ci.outlook === 'expected' || hasSeenCi
    ? after(
        wait.ci,
        first,
        verdict('stalled', 'no check has reported, though the repository has CI'),
        wait.checks,
      )
    : after(wait.checks, first, verdict('none', 'no checks configured'));
}

type Group = 'running' | 'required' | 'expected' | 'unapproved' | 'failed' | 'doubtful' | 'waived';

function sortChecks(checks: Check[], { reruns, decided = {} }: CiContext): Record<Group, Check[]> {
  const groupOf = ({ key, state, run, doubt }: Check): Group => {
    if (doubt !== undefined && decided[key] === 'waived') return 'waived';
    if (state === 'missing') return doubt === undefined ? 'required' : 'expected';
    if (state === 'awaiting_approval') return 'unapproved';
    if (state === 'skipped') return 'doubtful';
    const rerun = run && reruns[run.id];
    const isBeingRerun = !!rerun && rerun.refused === undefined && run.attempt <= rerun.attempt;
    if (state === 'pending' || isBeingRerun) return 'running';
    return doubt !== undefined && decided[key] !== 'needed' ? 'doubtful' : 'failed';
  };
  const groups: Record<Group, Check[]> = {
    ...{ running: [], required: [], expected: [], unapproved: [] },
    ...{ failed: [], doubtful: [], waived: [] },
  };
  for (const check of checks) groups[groupOf(check)].push(check);
  return groups;
}

export function isCiGreen({ state }: CiVerdict): boolean {
  return state === 'passed' || state === 'none';
}

export function doubtsText(checks: Check[]): string {
  return unique(checks.map(({ doubt }) => doubt))
    .map((doubt) => {
      const alike = unique(checks.filter((check) => check.doubt === doubt).map(({ name }) => name));
      return `${alike.length > 1 ? 'each of ' : ''}${listed(alike, 3)} ${doubt ?? ''}`;
    })
    .join('; ');
}

function names(checks: Check[]): string {
  return listed(checks.map(({ name }) => name));
}
