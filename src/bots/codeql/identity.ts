import type { CheckRun, WorkflowRun } from '../../core/pull/facts.js';
import { accountOf, runNamed } from '../parsing/account.js';

export const account = accountOf('github-advanced-security', 'github-code-quality');

/** This check run reports the alerts, once the jobs that analyse the code have uploaded them. */
export const isResultsRun = runNamed('CodeQL', accountOf('github-advanced-security', 'github-code-scanning'));

/** Any workflow can give a job this name, so such a job can delay a review but never prove one. */
export function isAnalysisJob({ app, name }: CheckRun): boolean {
  return app === 'github-actions' && name.startsWith('Analyze (');
}

/** Only GitHub itself can start a workflow run with the event `dynamic`. */
export function isCodeQualityRun({ event, name }: WorkflowRun): boolean {
  return event === 'dynamic' && name.includes('Code Quality');
}
