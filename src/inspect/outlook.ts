import { workflowApplies } from '../core/ci/workflow-filters.js';
import type { CiReading } from '../core/snapshot.js';
import { ciChecks, type Reading } from '../core/take-snapshot.js';
import type { PullContext } from '../github/client.js';
import { readChecks } from '../github/checks.js';
import { readChangedFiles, readWorkflowFiles } from '../github/files.js';

/** GitHub lists no more of a pull request's files. */
const MOST_LISTED_FILES = 3000;

/** Looks for signs of the CI that is to come, for a head on which nothing has reported. */
export async function readOutlook(pull: PullContext, reading: Reading): Promise<CiReading['outlook']> {
  const { head, base, branch, baseTip } = reading.facts.pull;
  const [own, onBase, baseChecks] = await Promise.all([
    readWorkflowFiles(pull, head),
    // A `pull_request` workflow runs from the test merge, so the base's files count too.
    baseTip === null ? [] : readWorkflowFiles(pull, baseTip),
    baseTip === null ? null : readChecks(pull, baseTip),
  ]);
  const workflows = [...own, ...onBase];
  const checks = baseChecks ? ciChecks(reading, baseChecks) : [];
  if (workflows.length === 0) return checks.length > 0 ? 'expected' : 'unknown';

  const changes = { base, branch, changedFiles: await readChangedFiles(pull) };
  const actionsJobs = new Set(
    baseChecks?.checkRuns.filter(({ app }) => app === 'github-actions').map(({ id }) => id),
  );
  const hasOtherCi = checks.some(
    ({ run, checkRunId }) => run === null && !actionsJobs.has(checkRunId ?? NaN),
  );
  const mayLackFiles = changes.changedFiles.length >= MOST_LISTED_FILES;
  return hasOtherCi || mayLackFiles || workflows.some(({ text }) => workflowApplies(text, changes))
    ? 'expected'
    : 'filtered_out';
}
