import { parseWorkflow } from '../../src/core/pull/ci/workflow-file.js';
import { checkRun, workflowRun } from './facts.js';

/** The file of the workflow that `actions` runs. */
export const ciFile = (jobs: object) =>
  parseWorkflow(workflowRun().path, JSON.stringify({ name: 'CI', on: 'pull_request', jobs }));

/** Runs of one workflow on the head, oldest first. Each maps its jobs to their conclusions, or to null while at work. */
export function actions(...runs: Record<string, string | null>[]) {
  const workflowRuns = runs.map((jobs, index) => {
    const results = Object.values(jobs);
    const isDone = results.length > 0 && !results.includes(null);
    const conclusion = ['failure', 'cancelled', 'success', 'skipped'].find((one) => results.includes(one));
    return workflowRun({
      id: 20 + index,
      suiteId: 10 + index,
      ...(isDone ? { conclusion } : { status: 'in_progress' }),
    });
  });
  const checkRuns = runs.flatMap((jobs, index) =>
    Object.entries(jobs).map(([name, conclusion], position) => {
      const { suiteId, url } = workflowRuns[index];
      const id = 100 * (index + 1) + position;
      const progress = conclusion === null ? { status: 'in_progress' } : { conclusion };
      return checkRun({ id, name, suiteId, url: `${url}/job/${id}`, ...progress });
    }),
  );
  return { workflowRuns, checkRuns };
}
