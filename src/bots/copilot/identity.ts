import type { CheckRun, Facts } from '../../core/pull/facts.js';
import { accountOf } from '../parsing/account.js';

export const REVIEWER = 'copilot-pull-request-reviewer';

/** REST calls the same account `Copilot` on inline comments and review requests. */
export const account = accountOf(REVIEWER, 'copilot');

/**
 * Tells whether a check run is really Copilot's. Any workflow can give a job that name, but only GitHub's own have
 * the event `dynamic`.
 */
export function originOf(run: CheckRun, facts: Facts): 'genuine' | 'unknown' | 'other' {
  if (run.name !== REVIEWER) return 'other';
  if (run.app === REVIEWER) return 'genuine';
  if (run.app !== 'github-actions' && run.app !== null) return 'other';
  if (facts.unreadable.includes('workflowRuns')) return 'unknown';
  const isDynamic = facts.workflowRuns.some(
    ({ suiteId, event }) => suiteId !== null && suiteId === run.suiteId && event === 'dynamic',
  );
  return isDynamic ? 'genuine' : 'other';
}

export function hasPassed({ conclusion }: CheckRun): boolean {
  return conclusion === 'success' || conclusion === 'neutral';
}

/** A run of unknown origin that has not passed may be real CI, so it stays in the CI verdict. */
export function ownsRun(run: CheckRun, facts: Facts): boolean {
  const origin = originOf(run, facts);
  return origin === 'genuine' || (origin === 'unknown' && hasPassed(run));
}
