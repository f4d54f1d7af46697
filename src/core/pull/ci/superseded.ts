// A workflow can run several times on one commit, as when a label is added. This file decides which results stand.
import { groupBy } from '../../group-by.js';
import type { CheckRow } from './checks.js';
import { dependsOn, fileOf, isNamedAfter } from './jobs.js';
import type { WorkflowFile } from './workflow-file.js';

interface Run {
  row: CheckRow;
  jobs: CheckRow[];
}

/** A later run replaces the result of an earlier one, unless it skipped that job: a skip erases nothing. */
export function markEarlierRuns(rows: CheckRow[], workflows: WorkflowFile[]): void {
  const counted = rows.filter(({ run, exclusion }) => run !== null && exclusion === null);
  const jobsOfRun = groupBy(
    counted.filter(({ checkRunId }) => checkRunId !== null),
    ({ run }) => run?.id,
  );
  const runs = counted
    .filter(({ checkRunId }) => checkRunId === null)
    .map((row) => ({ row, jobs: jobsOfRun.get(row.run?.id) ?? [] }))
    .sort((one, other) => (one.row.run?.id ?? 0) - (other.row.run?.id ?? 0));
  const byWorkflow = groupBy(runs, ({ row }) => `${row.workflowRun?.workflowId} ${row.workflowRun?.event}`);
  for (const series of byWorkflow.values())
    for (const [index, run] of series.slice(0, -1).entries())
      markEarlierRun(run, series.slice(index + 1), fileOf(run.row.workflowRun, workflows));
}

function markEarlierRun({ row, jobs }: Run, later: Run[], file: WorkflowFile | undefined): void {
  for (const job of jobs) {
    if (job.state === 'skipped' || later.some((run) => replaces(run, job, file)))
      job.exclusion = 'superseded';
    else if (job.state === 'failed' && mayBeWaived(job, later, file))
      job.doubt = `${job.conclusion === 'cancelled' ? 'was cancelled' : 'failed'}, and a later run skipped it`;
  }
  // An unfinished run may still add the jobs that a later one skipped.
  const mayAddJobs = row.state === 'pending' && later.every((run) => run.jobs.some(isSkipped));
  if (row.state === 'skipped' || (!mayAddJobs && !later.every(ranNothing))) row.exclusion = 'superseded';
}

function replaces(later: Run, job: CheckRow, file: WorkflowFile | undefined): boolean {
  if (ranNothing(later)) return false;
  const isSame = ({ name }: CheckRow): boolean =>
    isNamedAfter(job.name, name) || isNamedAfter(name, job.name);
  const exact = later.jobs.filter(({ name }) => name === job.name);
  const namesakes = exact.length > 0 ? exact : later.jobs.filter(isSame);
  if (namesakes.length === 0 || !namesakes.every(isSkipped)) return true;
  // A cancelled job has no result to keep, if the later run skipped it whatever the labels or the event.
  const isSkippedAnyway = (['choice', 'event'] as const).every(
    (what) => dependsOn(what, job.name, file) === false,
  );
  return job.conclusion === 'cancelled' && isSkippedAnyway;
}

/** A label such as `skip-changelog` starts the workflow again in order to waive the job. */
function mayBeWaived(job: CheckRow, later: Run[], file: WorkflowFile | undefined): boolean {
  const hasOtherCause = later.some(({ jobs }) => jobs.some(({ state }) => state === 'failed'));
  return !hasOtherCause && dependsOn('choice', job.name, file) !== false;
}

function ranNothing({ row, jobs }: Run): boolean {
  return (row.state === 'skipped' || row.state === 'passed') && jobs.every(isSkipped);
}

function isSkipped({ state }: CheckRow): boolean {
  return state === 'skipped';
}
