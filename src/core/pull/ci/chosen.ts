// Applies the settings `checks` and `ignoreChecks`, and what a workflow itself declares to be optional.
import picomatch from 'picomatch';
import type { Settings } from '../../settings.js';
import { isAtFaultFor } from './cause.js';
import type { CheckRow } from './checks.js';
import { fileOf, isInAnotherFile, jobsBehind, needs } from './jobs.js';
import type { WorkflowFile } from './workflow-file.js';

export type CheckSettings = Pick<Settings, 'checks' | 'ignoreChecks'>;

/** A glob may name a check, its workflow, or both as GitHub shows them: `CI / test`. */
export function ignoreMatcher(globs: string[]): (name: string, workflow?: string) => boolean {
  // Parentheses and slashes are ordinary characters in the name of a check.
  const patterns = globs.map((glob) => glob.replace(/[()[\]|+]/g, '\\$&').replaceAll('/', '\u2215'));
  const matches = picomatch(patterns, { dot: true, nocase: true, nonegate: true, windows: false });
  return (name, workflow) =>
    [name, ...(workflow === undefined ? [] : [workflow, `${workflow} / ${name}`])].some((one) =>
      matches(one.replaceAll('/', '\u2215')),
    );
}

/** A required check always counts. */
export function markOptional(rows: CheckRow[], settings: CheckSettings, workflows: WorkflowFile[]): void {
  const isIgnored = ignoreMatcher(settings.ignoreChecks);
  const required = rows.filter(({ isRequired, exclusion }) => isRequired && exclusion === null);
  // With no required check, `checks: required` would call untested code green.
  const countsRequiredOnly = settings.checks === 'required' && required.length > 0;
  const isAnyMissing = required.some(({ state }) => state === 'missing');
  const skipped = required.filter(({ state }) => state === 'skipped');
  const failed = required.filter(({ state }) => state === 'failed');

  for (const row of rows.filter(({ isRequired, exclusion }) => !isRequired && exclusion === null)) {
    const file = fileOf(row.workflowRun, workflows);
    const isWholeRun = row.run !== null && row.checkRunId === null;
    const holdsUpRequired =
      (isWholeRun && isAnyMissing) ||
      (row.state === 'failed' && failed.some((check) => isAtFaultFor(check, row, file))) ||
      (row.state === 'failed' &&
        skipped.some(
          ({ run, name }) => run && run.id === row.run?.id && needs(name, row.name, file) !== false,
        ));
    if (isIgnored(row.name, row.workflowRun?.name)) row.exclusion = 'ignored';
    else if (countsRequiredOnly && !holdsUpRequired) row.exclusion = 'not_required';
    else if (isAllowedFailure(row, file)) row.exclusion = 'may_fail';
  }
}

/** A job with `continue-on-error` shows as failed, and does not fail its workflow run. */
function isAllowedFailure({ name, state, workflowRun }: CheckRow, file: WorkflowFile | undefined): boolean {
  const jobs = state === 'failed' ? jobsBehind(name, file) : [];
  if (jobs.length === 0) return false;
  if (workflowRun?.conclusion !== 'success') return jobs.every(({ mayFail }) => mayFail === 'always');
  return isInAnotherFile(name, file) || jobs.every(({ mayFail }) => mayFail !== 'never');
}
