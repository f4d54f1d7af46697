import { existsSync } from 'node:fs';
import { type Env, variable } from '../config/env.js';
import { homeOf } from '../config/home.js';
import { isAlive, stop } from './process.js';
import type { OnProgress } from './progress.js';
import { reviveServer } from './server.js';
import { readState, type ServerRecord, withServiceLock } from './state.js';
import { isUpToDate, pointedAt, reviveWorker, type WorkerProgram, wantedWorker } from './worker.js';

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

  // Nearly every command ends here, with no lock taken.
  const hasWorker = !wanted || (await isUpToDate(workers[wanted.host], wanted, env));
  if (hasWorker && server?.isReady && (await isAlive(server))) return server;

  return withServiceLock(home, async () => {
    const revived = await reviveServer(env, onProgress);
    if (wanted) await reviveWorker(env, wanted, revived, onProgress);
    return revived;
  });
}

/** Does nothing if a command has meanwhile started another worker, or stopped the service. */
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
      await reviveWorker(env, wanted, server, onProgress);
  });
}

/** The environment for `runWorker`. Without `TEMPORAL_ADDRESS` it starts the embedded server and names that. */
export async function workerEnv(env: Env, onProgress: OnProgress = () => undefined): Promise<Env> {
  if (variable(env, 'TEMPORAL_ADDRESS')) return env;
  return pointedAt(await ensureService(env, null, onProgress), env);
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
