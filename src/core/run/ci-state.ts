// What a run makes of CI at the head: the verdict, and what it can still do about each failed check.
import type { Diagnosis } from '../pull/ci/cause.js';
import type { Check } from '../pull/ci/checks.js';
import { type CiVerdict, judgeCi } from '../pull/ci/verdict.js';
import type { Snapshot } from '../pull/snapshot.js';
import type { Settings } from '../settings.js';
import type { HeadState, Ledger } from './ledger.js';

/** The part of a rule's input that the functions here need. */
export interface CiState {
  snapshot: Snapshot;
  ledger: Ledger;
  head: HeadState;
  settings: Settings;
  ci: CiVerdict;
}

export function ciStateOf(snapshot: Snapshot, ledger: Ledger, head: HeadState, settings: Settings): CiState {
  const context = {
    now: snapshot.readAt,
    since: head.ci.since,
    hasSeenCi: ledger.hasSeenCi,
    hasConflict: snapshot.pull.mergeable === 'conflicting',
    reruns: head.reruns,
    decided: head.decidedChecks,
  };
  return { snapshot, ledger, head, settings, ci: judgeCi(snapshot.ci, context, settings.wait) };
}

export function failuresBy({ ci, head }: CiState, kind: Diagnosis['kind']): Check[] {
  return ci.failed.filter(({ key }) => head.diagnoses[key]?.kind === kind);
}

/** The failures that the agent is to fix. A possible flake is rerun first. */
export function realFailures(state: CiState): Check[] {
  const rerun = new Set(rerunnable(state).map(({ run }) => run?.id));
  return failuresBy(state, 'real').filter(
    (check) => !isPossibleFlake(check, state) || !rerun.has(check.run?.id),
  );
}

/** Identifies a failure by what the check said, or else by this attempt of the check. */
export function failureKey({ key }: Check, head: HeadState | null): string {
  const diagnosis = head?.diagnoses[key];
  return (diagnosis?.kind === 'real' ? diagnosis.evidence : undefined) ?? key;
}

/** Returns what the agent said when it saw this very failure and changed nothing. */
export function earlierAnswer(check: Check, { head, ledger }: CiState): string | undefined {
  const key = failureKey(check, head);
  return ledger.possibleFlakes.find(({ evidence }) => evidence === key)?.answer;
}

function isPossibleFlake(check: Check, state: CiState): boolean {
  return earlierAnswer(check, state) !== undefined;
}

/** The failed checks that get a rerun. GitHub's attempt number tells even a new run which were rerun. */
export function rerunnable(state: CiState): Check[] {
  const { ci, head, settings } = state;
  if (!settings.rerunCi) return [];
  // The fix of a real failure makes a new head, on which the whole workflow runs again anyway.
  const toFix = failuresBy(state, 'real').filter((check) => !isPossibleFlake(check, state));
  const runsToFix = new Set(toFix.map(({ run }) => run?.id));
  return ci.failed.filter(
    (check) =>
      check.run?.attempt === 1 &&
      !head.reruns[check.run.id] &&
      !runsToFix.has(check.run.id) &&
      mayPassOnRerun(check, state),
  );
}

function mayPassOnRerun(check: Check, state: CiState): boolean {
  const kind = state.head.diagnoses[check.key]?.kind;
  if (kind === 'infrastructure' || kind === 'time_limit') return true;
  return isAboutThreads(check, state) ? !hasOpenThreads(state.snapshot) : isPossibleFlake(check, state);
}

export function isAboutThreads({ key }: Check, { head }: Pick<CiState, 'head'>): boolean {
  const diagnosis = head.diagnoses[key];
  return diagnosis?.kind === 'rule' && diagnosis.topic === 'threads';
}

export function hasOpenThreads({ blockers }: Snapshot): boolean {
  return blockers.some(({ kind }) => kind.endsWith('unresolved_review_threads'));
}

/** Whether all that fails is a check which demands that threads be resolved. */
export function failsOnlyForThreads(state: CiState): boolean {
  const { ci, head } = state;
  const own = ci.failed.filter(({ key }) => head.diagnoses[key]?.kind !== 'sibling');
  return ci.state === 'failed' && own.length > 0 && own.every((check) => isAboutThreads(check, state));
}

/** Returns until when a failed check may clear with no help from a person, or null if it will not. */
export function clearsBy(check: Check, state: CiState): number | null {
  const { head, settings, snapshot } = state;
  const diagnosis = head.diagnoses[check.key];
  if (diagnosis?.kind === 'base_too' && diagnosis.basePendingAt !== undefined) {
    const isOverdue = snapshot.readAt >= head.ci.since + settings.wait.ci;
    return isOverdue ? null : diagnosis.basePendingAt + settings.wait.poll;
  }
  // An app updates its check some time after the last thread is resolved.
  const updatedBy = (head.resolvedAt ?? -Infinity) + settings.wait.checks;
  return isAboutThreads(check, state) && !hasOpenThreads(snapshot) && snapshot.readAt < updatedBy
    ? updatedBy
    : null;
}

/** The failed checks whose cause is unknown, or rests on an outdated read of the base. */
export function undiagnosed(state: CiState): Check[] {
  const { ci, head, snapshot } = state;
  return ci.failed.filter((check) => {
    const diagnosis = head.diagnoses[check.key];
    if (diagnosis?.kind !== 'base_too') return diagnosis === undefined;
    const hasBaseMoved = snapshot.pull.baseTip !== null && diagnosis.baseTip !== snapshot.pull.baseTip;
    return hasBaseMoved || snapshot.readAt >= (clearsBy(check, state) ?? Infinity);
  });
}
