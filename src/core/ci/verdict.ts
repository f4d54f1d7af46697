import type { Waits } from '../settings.js';
import type { CiReading } from '../snapshot.js';
import { counted, listed } from '../words.js';
import type { Check } from './reading.js';

export interface CiVerdict {
  /** `stalled`: nothing more will come unless a person acts. */
  state: 'passed' | 'none' | 'pending' | 'failed' | 'stalled';
  detail: string;
  failed: Check[];
  /** When time alone changes a pending verdict. */
  until?: number;
}

export interface CiCircumstances {
  now: number;
  /** Since when the checks have been as they are. */
  since: number;
  /** An earlier head had checks. */
  hasSeenCi: boolean;
  hasConflict: boolean;
  /** The attempt of each workflow run whose rerun has been asked for. */
  reruns: Record<number, { attempt: number; refused?: string }>;
}

/** Nothing tells that all checks exist, so a passing list must stay as it is for a moment. */
const LONGEST_QUIET = 10_000;

export function judgeCi(ci: CiReading, circumstances: CiCircumstances, wait: Waits): CiVerdict {
  const { now, since, hasSeenCi, hasConflict, reruns } = circumstances;
  const isBeingRerun = ({ run, state }: Check): boolean => {
    const rerun = run && reruns[run.id];
    return state === 'failed' && !!rerun && rerun.refused === undefined && run.attempt <= rerun.attempt;
  };
  const failed = ci.others.filter((check) => check.state === 'failed' && !isBeingRerun(check));
  const unfinished = ci.others.filter(
    (check) => ['pending', 'missing'].includes(check.state) || isBeingRerun(check),
  );
  const unapproved = ci.others.filter(({ state }) => state === 'awaiting_approval');
  const quiet = Math.min(LONGEST_QUIET, wait.poll, wait.checks);
  const verdict = (state: CiVerdict['state'], detail: string): CiVerdict => ({ state, detail, failed });
  const after = (patience: number, detail: string, then: CiVerdict): CiVerdict =>
    now < since + patience ? { ...verdict('pending', detail), until: since + patience } : then;
  const isSilent = ci.passed === 0 && ci.others.every(({ state }) => state === 'missing');

  const neverStarts = unfinished.length > 0 && unfinished.every(({ state }) => state === 'missing');
  if (hasConflict && (isSilent || neverStarts))
    return verdict('stalled', 'a conflict keeps CI from starting');
  if (unfinished.length > 0 && isSilent && ci.outlook === 'filtered_out') {
    const never = `${names(unfinished)} is required, but no workflow applies to these files`;
    return after(quiet, names(unfinished), verdict('stalled', never));
  }
  const running = unapproved.length > 0 ? unfinished.filter(({ state }) => state !== 'missing') : unfinished;
  if (running.length > 0) {
    return after(wait.ci, names(running), verdict('stalled', `${names(running)} did not finish in time`));
  }
  if (unapproved.length > 0) return verdict('stalled', `${names(unapproved)} waits for a person's approval`);
  if (failed.length > 0) return verdict('failed', `${names(failed)} failed`);
  if (ci.isUnreadable) {
    return verdict('stalled', 'the token may not read the checks; use a classic token or a GitHub App');
  }
  if (ci.passed > 0)
    return after(quiet, 'late checks', verdict('passed', `${counted(ci.passed, 'check')} passed`));

  const first = 'the first check';
  if (ci.outlook === 'filtered_out') {
    // The checks of an earlier head may have come from a CI that has no workflow file.
    return after(hasSeenCi ? wait.checks : quiet, first, verdict('none', 'no workflow applies'));
  }
  return ci.outlook === 'expected' || hasSeenCi
    ? after(wait.ci, first, verdict('stalled', 'no check has reported, though the repository has CI'))
    : after(wait.checks, first, verdict('none', 'no checks configured'));
}

export function isCiGreen({ state }: CiVerdict): boolean {
  return state === 'passed' || state === 'none';
}

function names(checks: Check[]): string {
  return listed(checks.map(({ name }) => name));
}
