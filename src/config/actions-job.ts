import { z } from 'zod';
import type { Facts } from '../core/pull/facts.js';

const actionsJob = z.object({
  GITHUB_RUN_ID: z.coerce.number().positive(),
  GITHUB_JOB: z.string().default(''),
  GITHUB_WORKFLOW_REF: z.string().optional(),
});

/** Returns the Actions job that this process runs in, if any. */
export function ownJobIn(env: NodeJS.ProcessEnv): Facts['ownJob'] {
  const { data } = actionsJob.safeParse(env);
  return (
    data && {
      runId: data.GITHUB_RUN_ID,
      id: data.GITHUB_JOB,
      workflow: data.GITHUB_WORKFLOW_REF?.split('@')[0],
    }
  );
}
