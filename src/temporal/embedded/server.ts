import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Env } from '../../config/env.js';
import { type Home, homeOf } from '../../config/home.js';
import { connectionOptionsOf, NAMESPACE } from './address.js';
import { findTemporalBinary } from './binary.js';
import { type LaunchOptions, launch, START_TIMEOUT_MS } from './daemon.js';
import { choosePorts, isListening, LOOPBACK, type Ports } from './ports.js';
import { isAlive, stop } from './process.js';
import type { OnProgress } from './progress.js';
import { sdk } from '../sdk.js';
import { readState, recordServer, type ServerRecord } from './state.js';

/** By default, Temporal would delete a finished run after a day. */
const RETENTION_SECONDS = 365 * 86_400;
const ATTEMPTS = 2;
const POLL_MS = 40;

export function databaseOf(home: Home): string {
  return join(home.dataDir, 'temporal.db');
}

/** Starts the server unless it runs. The caller holds the service lock. */
export async function ensureServer(env: Env, onProgress: OnProgress): Promise<ServerRecord> {
  const home = homeOf(env);
  const { server: previous, workers } = await readState(home);
  if (previous?.isReady && (await isAlive(previous))) return previous;
  // A server may be running and not marked as ready, if the command that launched it was interrupted.
  if (previous && (await becomesReady(previous))) return markReady(home, previous);
  await stop(previous);

  const binary = await findTemporalBinary(env, onProgress);
  onProgress('Starting Temporal…');
  for (let attempt = 1; ; attempt++) {
    const ports = await choosePorts(previous);
    if (ports.port !== previous?.port)
      await Promise.all(Object.values(workers).map((worker) => stop(worker)));
    const daemon = await launch(home, serverLaunch(binary, ports, env));
    daemon.release();
    const server = { ...daemon.id, ...ports, isReady: false };
    await recordServer(home, server);
    if (await becomesReady(server)) return markReady(home, server);
    // An early exit gets a second try: another program can take a port between our choice and its use.
    const hasHung = await stop(server);
    if (hasHung || attempt === ATTEMPTS) throw daemon.failure();
  }
}

function serverLaunch(binary: string, { port, uiPort }: Ports, env: Env): LaunchOptions {
  return {
    title: 'Temporal',
    program: binary,
    args: [
      ['server', 'start-dev'],
      ['--ip', LOOPBACK],
      ['--port', String(port)],
      ['--ui-port', String(uiPort)],
      ['--db-filename', databaseOf(homeOf(env))],
      ['--sqlite-pragma', 'journal_mode=WAL'],
      ['--log-level', 'error'],
      // `list` finds stuck runs by a search attribute, which the server would otherwise set only at the fifth problem.
      ['--dynamic-config-value', 'system.numConsecutiveWorkflowTaskProblemsToTriggerSearchAttribute=2'],
    ].flat(),
    // The server needs no secret, so it sees none.
    env: { PATH: env.PATH, HOME: env.HOME, TMPDIR: env.TMPDIR },
    logName: 'temporal.log',
    hasIpc: false,
  };
}

async function becomesReady(server: ServerRecord): Promise<boolean> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (Date.now() < deadline && (await isAlive(server))) {
    // The UI's port is checked first: it opens last, and gRPC waits a second after a refused connection.
    if ((await isListening(server.uiPort)) && (await setRetention(server))) return isAlive(server);
    await sleep(POLL_MS);
  }
  return false;
}

async function setRetention(ports: Ports): Promise<boolean> {
  const connection = sdk.Connection.lazy(connectionOptionsOf(ports));
  try {
    await connection.withDeadline(Date.now() + 5000, () =>
      connection.workflowService.updateNamespace({
        namespace: NAMESPACE,
        // The generated type asks for a Long, but protobuf encodes a number alike.
        config: { workflowExecutionRetentionTtl: { seconds: RETENTION_SECONDS as never } },
      }),
    );
    return true;
  } catch {
    return false;
  } finally {
    await connection.close();
  }
}

async function markReady(home: Home, server: ServerRecord): Promise<ServerRecord> {
  const ready = { ...server, isReady: true };
  await recordServer(home, ready);
  return ready;
}
