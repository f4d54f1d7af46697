import { createActivities } from '../activities/index.js';
import { builtFile } from '../config/build.js';
import type { Env } from '../config/env.js';
import { quietenRuntime } from './logging.js';
import { serve, type WorkerControl } from './serve.js';

/**
 * Works on this GitHub host's runs until the signal aborts. `env` names the server in `TEMPORAL_ADDRESS`;
 * `workerEnv` of the service fills that in for the embedded one. Call it once in a process.
 */
export async function runWorker(env: Env, control: WorkerControl): Promise<void> {
  quietenRuntime();
  const workflowBundle = { codePath: builtFile('workflow-bundle.js') };
  await serve(env, { workflowBundle, activities: await createActivities(env) }, control);
}
