import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import type { Surroundings } from '../client/options.js';
import { Session } from '../client/session.js';
import { Togreen } from '../client/togreen.js';
import { variable } from '../config/env.js';
import { endpointOf } from '../config/github.js';
import { messageOf, TogreenError } from '../core/errors.js';
import { connectTemporal } from '../service/connect.js';
import { createApi } from './api.js';
import { createApp } from './app.js';
import { LiveRuns } from './live-runs.js';
import { Metrics } from './metrics.js';
import { Reporting } from './reporting.js';
import { Finder } from './webhooks/finder.js';
import { Labels } from './webhooks/labels.js';
import { Nudger } from './webhooks/nudger.js';
import { Receiver } from './webhooks/receiver.js';

export interface Place {
  host: string;
  /** Zero takes a free one. */
  port: number;
}

export interface Serving {
  url: string;
  hasWebhooks: boolean;
  close(): Promise<void>;
}

const HEALTH_LIFE_MS = 1000;
const CENSUS_LIFE_MS = 10_000;
const REVIVAL_GAP_MS = 10_000;
const CLOSING_GRACE_MS = 3000;
const MOST_CONNECTIONS = 2000;
/** A sender that stalls gives its memory back. GitHub itself waits no longer than this. */
const TIMEOUTS = { requestTimeout: 30_000, headersTimeout: 10_000, connectionsCheckingInterval: 2000 };

export async function startServer(surroundings: Surroundings, place: Place): Promise<Serving> {
  const { env, onProgress } = surroundings;
  const secret = variable(env, 'TOGREEN_WEBHOOK_SECRET');
  const session = new Session(surroundings);
  const revive = shared(REVIVAL_GAP_MS, () => reviveService(surroundings));
  const onUnanswered = (): void => void revive().catch((error: unknown) => reporting.complain(error));
  const runs = new LiveRuns(session, onUnanswered);
  const census = shared(CENSUS_LIFE_MS, async () => (await runs.list()).map(({ state }) => state));
  const reporting = new Reporting(new Metrics(() => census().catch(() => null)), onProgress);
  const nudger = new Nudger(runs, reporting);
  const finder = new Finder(runs, nudger, reporting);
  const togreen = new Togreen({ ...surroundings, onProgress: () => undefined });
  const app = createApp({
    api: createApi({
      togreen,
      token: variable(env, 'TOGREEN_API_TOKEN'),
      metrics: reporting.metrics,
      onUnanswered,
    }),
    receiver: new Receiver(endpointOf(env).host, secret, {
      nudger,
      finder,
      labels: new Labels(session, reporting),
    }),
    isHealthy: shared(HEALTH_LIFE_MS, () =>
      runs.ping().then(
        () => true,
        () => false,
      ),
    ),
    reporting,
  });

  const server = await listen(app, place);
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

export async function listen(app: Hono, { host, port }: Place): Promise<Server> {
  // The global Request and Response stay Node's own, since Octokit uses them too.
  const answer = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer(TIMEOUTS, (request, response) => void answer(request, response));
  server.maxConnections = MOST_CONNECTIONS;
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new TogreenError(
      `Cannot listen on ${host}:${port} (${messageOf(error)}). Choose another --port or --host.`,
    );
  });
  return server;
}

/** Connecting starts whatever of the embedded service has died. Open connections then find it again. */
async function reviveService({ env, onProgress }: Surroundings): Promise<void> {
  await (await connectTemporal(env, { start: true, worker: true, onProgress }))?.close();
}

/** Callers share one recent answer, so that a flood of requests is no flood for Temporal. */
function shared<Value>(lifeMs: number, read: () => Promise<Value>): () => Promise<Value> {
  let answer: Promise<Value> | undefined;
  const forgetLater = (): void => void setTimeout(() => (answer = undefined), lifeMs).unref();
  return () => (answer ??= read().finally(forgetLater));
}
