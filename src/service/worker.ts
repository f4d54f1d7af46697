import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildId, builtFile } from '../config/build.js';
import { type Env, variable } from '../config/env.js';
import { type Credentials, endpointOf, findCredentials, lookUpCredentials } from '../config/github.js';
import { homeOf } from '../config/home.js';
import { addressOf } from './address.js';
import { launch, START_LIMIT_MS } from './daemon.js';
import type { Ports } from './ports.js';
import { isAlive, stop } from './process.js';
import type { OnProgress } from './progress.js';
import { readState, recordWorker, type WorkerRecord } from './state.js';

export interface WorkerProgram {
  /** The script that Node runs. */
  main: string;
  build: string;
}

export function ownWorker(): WorkerProgram {
  return { main: builtFile('worker/main.js'), build: buildId() };
}

/** The worker that a command would start. */
export interface WantedWorker {
  host: string;
  program: WorkerProgram;
  credentials: Credentials | null;
}

export async function wantedWorker(env: Env, program: WorkerProgram): Promise<WantedWorker> {
  return { host: endpointOf(env).host, program, credentials: await lookUpCredentials(env) };
}

/** A command that has no credentials cannot start a better worker, so any live one will do. */
export async function isUpToDate(
  worker: WorkerRecord | undefined,
  wanted: WantedWorker,
  env: Env,
): Promise<boolean> {
  if (!worker?.isReady || !(await isAlive(worker))) return false;
  return (
    wanted.credentials === null ||
    worker.fingerprint === fingerprintOf(wanted.credentials, wanted.program, env)
  );
}

/** Starts or replaces the host's worker unless it is up to date. The caller holds the service lock. */
export async function reviveWorker(
  env: Env,
  wanted: WantedWorker,
  server: Ports,
  onProgress: OnProgress,
): Promise<void> {
  const home = homeOf(env);
  const { host, program } = wanted;
  const previous = (await readState(home)).workers[host];
  if (await isUpToDate(previous, wanted, env)) return;

  const credentials = wanted.credentials ?? (await findCredentials(env));
  onProgress(
    (await isAlive(previous)) ? 'Restarting the worker with this token and version…' : 'Starting the worker…',
  );
  await stop(previous);
  const daemon = await launch(home, {
    title: 'The worker',
    program: process.execPath,
    args: [program.main],
    env: { ...pointedAt(server, env), ...('token' in credentials && { GITHUB_TOKEN: credentials.token }) },
    logName: `worker-${host.replace(/[^\w.-]/g, '_')}.log`,
    hasChannel: true,
  });
  try {
    const worker = { ...daemon.id, fingerprint: fingerprintOf(credentials, program, env), isReady: false };
    await recordWorker(home, host, worker);
    if (!(await Promise.race([daemon.reported, sleep(START_LIMIT_MS, false, { ref: false })]))) {
      await stop(worker);
      throw daemon.failure();
    }
    await recordWorker(home, host, { ...worker, isReady: true });
  } finally {
    daemon.release();
  }
}

/** The environment with the embedded server as its Temporal, free of settings meant for another. */
export function pointedAt(server: Ports, env: Env): Env {
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('TEMPORAL_'))),
    TEMPORAL_ADDRESS: addressOf(server),
    // Temporal's loader accepts a missing file, and would otherwise apply the user's default profile.
    TEMPORAL_CONFIG_FILE: join(homeOf(env).dataDir, 'no-profile.toml'),
    // Made absolute, since the worker runs in another folder.
    TOGREEN_HOME: variable(env, 'TOGREEN_HOME') && homeOf(env).configDir,
  };
}

function fingerprintOf(credentials: Credentials, { build }: WorkerProgram, env: Env): string {
  const parts = JSON.stringify([credentials, endpointOf(env).apiUrl, build]);
  return createHash('sha256').update(parts).digest('hex').slice(0, 16);
}
