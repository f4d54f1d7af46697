import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import type { ClientOptions } from '../client/options.js';
import { Session } from '../client/session.js';
import { Togreen } from '../client/togreen.js';
import { variable } from '../config/env.js';
import { endpointOf } from '../config/github.js';
import { messageOf, TogreenError } from '../core/errors.js';
import { connectTemporal } from '../temporal/connect.js';
import { createApi } from './api.js';
import { createApp } from './app.js';
import { LiveRuns } from './live-runs.js';
import { Metrics } from './metrics.js';
import { Reporting } from './reporting.js';
import { RunFinder } from './webhooks/run-finder.js';
import { LabelTrigger } from './webhooks/label-trigger.js';
import { Nudger } from './webhooks/nudger.js';
import { Receiver } from './webhooks/receiver.js';

export interface ListenAddress {
  host: string;
  /** With port 0 the system picks a free one. */
  port: number;
}

export interface RunningServer {
  url: string;
  hasWebhooks: boolean;
  close(): Promise<void>;
}

const HEALTH_CACHE_MS = 1000;
const RUN_STATES_CACHE_MS = 10_000;
const RESTART_GAP_MS = 10_000;
const CLOSING_GRACE_MS = 3000;
const MAX_CONNECTIONS = 2000;
/** These limits free the memory that a stalled request holds. GitHub gives up on a delivery sooner. */
const TIMEOUTS = { requestTimeout: 30_000, headersTimeout: 10_000, connectionsCheckingInterval: 2000 };

export async function startServer(
  clientOptions: ClientOptions,
  listenAddress: ListenAddress,
): Promise<RunningServer> {
  const { env, onProgress } = clientOptions;
  const secret = variable(env, 'TOGREEN_WEBHOOK_SECRET');
  const session = new Session(clientOptions);
  const restart = cached(RESTART_GAP_MS, () => restartService(clientOptions));
  const onUnavailable = (): void => void restart().catch((error: unknown) => reporting.logError(error));
  const runs = new LiveRuns(session, onUnavailable);
  const readRunStates = cached(RUN_STATES_CACHE_MS, async () =>
    (await runs.list()).map(({ state }) => state),
  );
  const reporting = new Reporting(new Metrics(() => readRunStates().catch(() => null)), onProgress);
  const nudger = new Nudger(runs, reporting);
  const finder = new RunFinder(runs, nudger, reporting);
  const togreen = new Togreen({ ...clientOptions, onProgress: () => undefined });
  const app = createApp({
    api: createApi({
      togreen,
      token: variable(env, 'TOGREEN_API_TOKEN'),
      metrics: reporting.metrics,
      onUnavailable,
    }),
    receiver: new Receiver(endpointOf(env).host, secret, {
      nudger,
      finder,
      labels: new LabelTrigger(session, reporting),
    }),
    isHealthy: cached(HEALTH_CACHE_MS, () =>
      runs.ping().then(
        () => true,
        () => false,
      ),
    ),
    reporting,
  });

  const server = await listen(app, listenAddress);
  const close = async (): Promise<void> => {
    setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS).unref();
    await once(server.close(), 'close');
    await Promise.all([session.close(), togreen.close()]);
  };
  await session.openRuns(true).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  const { address, port } = server.address() as AddressInfo;
  const url = `http://${address.includes(':') ? `[${address}]` : address}:${port}`;
  return { url, hasWebhooks: secret !== undefined, close };
}

export async function listen(app: Hono, { host, port }: ListenAddress): Promise<Server> {
  // The global Request and Response stay Node's own, since Octokit uses them too.
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer(TIMEOUTS, (request, response) => void answer(request, response));
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new TogreenError(
      `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --port or --host.`,
    );
  });
  return server;
}

/** Connecting restarts any part of the embedded service that has died. Open connections then reconnect. */
async function restartService({ env, onProgress }: ClientOptions): Promise<void> {
  await (await connectTemporal(env, { start: true, worker: true, onProgress }))?.close();
}

/** Callers share one recent result, so that many HTTP requests cause only one call to Temporal. */
function cached<Value>(ttlMs: number, read: () => Promise<Value>): () => Promise<Value> {
  let answer: Promise<Value> | undefined;
  const forgetLater = (): void => void setTimeout(() => (answer = undefined), ttlMs).unref();
  return () => (answer ??= read().finally(forgetLater));
}
