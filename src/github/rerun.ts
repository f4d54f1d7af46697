import { z } from 'zod';
import { PassingError } from '../core/errors.js';
import type { WorkflowRun } from '../core/pull/facts.js';
import { workflowRun } from './checks.js';
import type { RepoContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { readBack } from './read-back.js';
import { get, write } from './rest.js';

const RUN = '/repos/{owner}/{repo}/actions/runs/{run_id}';

/** Reruns a workflow run, unless a later attempt than the given one has started already. */
export async function rerunWorkflow(
  ctx: RepoContext,
  { id, attempt }: Pick<WorkflowRun, 'id' | 'attempt'>,
): Promise<{ refused?: string }> {
  const params = { run_id: id };
  const read = (): Promise<WorkflowRun> =>
    get(ctx, { action: 'read a workflow run', route: `GET ${RUN}`, params }, workflowRun);
  const hasRestarted = (run: WorkflowRun): boolean => run.attempt > attempt || run.status !== 'completed';

  const run = await orRefusal(read());
  if (run instanceof Refusal) return { refused: run.reason };
  if (hasRestarted(run)) return {};

  // A run that was cancelled or never started may have no failed job to repeat.
  const route = run.conclusion === 'failure' ? `POST ${RUN}/rerun-failed-jobs` : `POST ${RUN}/rerun`;
  const outcome = await orRefusal(write(ctx, { action: 'rerun a workflow', route, params }, z.unknown()));
  if (outcome instanceof Refusal) return hasRestarted(await read()) ? {} : { refused: outcome.reason };
  if (hasRestarted(await readBack(ctx, read, hasRestarted))) return {};
  throw new PassingError(
    `GitHub accepted the rerun of "${run.name}" but has not started it. Try again shortly.`,
  );
}
