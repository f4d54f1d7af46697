import { existsSync } from 'node:fs';
import { type Env, variable } from '../../config/env.js';
import { homeOf } from '../../config/home.js';
import { isAlive, stop } from './process.js';
import type { OnProgress } from './progress.js';
import { ensureServer } from './server.js';
import { readState, type ServerRecord, withServiceLock } from './state.js';
import {
  isUpToDate,
  envForEmbeddedServer,
  ensureWorker,
  type WorkerProgram,
  wantedWorker,
} from './worker.js';

/** Brings up whatever is not running: the server, and a worker if a program is given. */
export async function ensureService(
  env: Env,
  program: WorkerProgram | null,
  onProgress: OnProgress,
): Promise<ServerRecord> {
  const home = homeOf(env);
  const [{ server, workers }, wanted] = await Promise.all([
    readState(home),
    program && wantedWorker(env, program),
  ]);

  // Usually everything is running already, and then no lock is needed.
  const hasWorker = !wanted || (await isUpToDate(workers[wanted.host], wanted, env));
  if (hasWorker && server?.isReady && (await isAlive(server))) return server;

  return withServiceLock(home, async () => {
    const revived = await ensureServer(env, onProgress);
    if (wanted) await ensureWorker(env, wanted, revived, onProgress);
    return revived;
  });
}

/** Starts a worker in place of the dead one, unless a command has already done so or has stopped the service. */
export async function replaceDeadWorker(
  env: Env,
  pid: number,
  program: WorkerProgram,
  onProgress: OnProgress,
): Promise<void> {
  const home = homeOf(env);
  if (!existsSync(home.dataDir)) return;
  const wanted = await wantedWorker(env, program);
  await withServiceLock(home, async () => {
    const { server, workers } = await readState(home);
    if (server && workers[wanted.host]?.pid === pid && (await isAlive(server)))
      await ensureWorker(env, wanted, server, onProgress);
  });
}

/** The environment for `runWorker`. Without `TEMPORAL_ADDRESS` it starts the embedded server and names that. */
export async function workerEnv(env: Env, onProgress: OnProgress = () => undefined): Promise<Env> {
  if (variable(env, 'TEMPORAL_ADDRESS')) return env;
  return envForEmbeddedServer(await ensureService(env, null, onProgress), env);
}

/** Stops the workers and the server, and keeps every run. Resolves to whether anything was running. */
export async function stopService(env: Env): Promise<boolean> {
  const home = homeOf(env);
  if (!existsSync(home.dataDir)) return false;
  return withServiceLock(home, async () => {
    const { server, workers } = await readState(home);
    // Workers go first, so that they can still report the activities that they finish.
    const stoppedWorkers = await Promise.all(Object.values(workers).map((worker) => stop(worker)));
    return (await stop(server)) || stoppedWorkers.includes(true);
  });
}
