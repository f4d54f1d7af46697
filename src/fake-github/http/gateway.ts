import { createHash } from 'node:crypto';
import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Documents } from '../graphql/documents.js';
import { planGraphql } from '../graphql/plan.js';
import { ApiError } from '../model/errors.js';
import type { World } from '../model/world.js';
import { Apps } from '../rest/apps.js';
import { planRest } from '../rest/plan.js';
import { refusal, send, type Answer, type Incoming, type LoggedRequest, type Plan } from './exchange.js';
import { Faults, type Failure } from './faults.js';
import { GitTransport } from './git-transport.js';
import { LFS_STORAGE, LfsServer } from './lfs.js';
import type { LogStore } from './log-store.js';
import { RateLimits, secondaryLimit } from './rate-limits.js';

/** What every request goes through: the log, faults, authentication, rate limits and ETags. */
export class Gateway {
  readonly requests: LoggedRequest[] = [];
  readonly faults = new Faults();
  readonly limits: RateLimits;
  private readonly documents = new Documents();
  private readonly git: GitTransport;
  private readonly lfs: LfsServer;
  private readonly apps: Apps;

  constructor(
    private readonly world: World,
    private readonly logs: LogStore,
  ) {
    this.limits = new RateLimits(world);
    this.git = new GitTransport(world);
    this.lfs = new LfsServer(world);
    this.apps = new Apps(world);
  }

  async serve(message: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const answer = await this.answer(await this.read(message));
      if (answer) send(response, answer);
      else response.destroy();
    } catch (error) {
      if (!(error instanceof ApiError) && message.complete) this.world.background.report(error);
      send(response, refusal(error instanceof ApiError ? error : new ApiError(500, String(error))));
    }
  }

  private async read(message: IncomingMessage): Promise<Incoming> {
    const url = new URL(this.world.url + (message.url ?? ''));
    const prefix = /^\/api(\/v3(?=\/(?!graphql))|(?=\/graphql$))/.exec(url.pathname)?.[0] ?? '';
    url.pathname = url.pathname.slice(prefix.length);
    const raw = await buffer(message);
    const isJson =
      raw.length > 0 &&
      !message.headers['content-type']?.startsWith('application/x-git') &&
      !url.pathname.startsWith(LFS_STORAGE);
    this.apps.revokeExpiredTokens();
    const token = this.world.accounts.authenticate(message.headers.authorization);
    try {
      return { message, url, prefix, token, raw, json: isJson ? JSON.parse(raw.toString()) : undefined };
    } catch {
      throw new ApiError(400, 'Problems parsing JSON');
    }
  }

  /** Returns undefined when the connection is to be dropped. */
  private async answer(incoming: Incoming): Promise<Answer | undefined> {
    const { message, url, token } = incoming;
    const { world, limits, logs } = this;
    const plan =
      url.pathname === '/graphql' && message.method === 'POST'
        ? planGraphql(incoming, world, this.documents)
        : (this.git.plan(incoming) ??
          this.lfs.plan(incoming) ??
          this.apps.plan(incoming) ??
          planRest(incoming, { world, logs }));
    const request: LoggedRequest = {
      api: plan.api,
      method: message.method ?? 'GET',
      path: url.pathname + url.search,
      operation: plan.operation,
      fields: plan.fields ?? [],
      isWrite: plan.isWrite,
      login: token?.account.login ?? null,
      body: incoming.json,
      status: 0,
      charge: 0,
    };
    this.requests.push(request);

    const early = await this.faults.strike('before', request);
    const result = early ? undefined : await this.carryOut(plan, incoming, request);
    const failure = early ?? (await this.faults.strike('after', request));
    const answer = failure ? failed(failure) : result;
    if (!answer) return undefined;
    request.status = answer.status;
    if (plan.api === 'git') request.bytes = Buffer.byteLength(answer.bytes ?? '');
    const budget = token && plan.api !== 'git' && limits.headers(token.account, resourceOf(plan));
    return {
      ...answer,
      headers: { date: new Date(world.now()).toUTCString(), ...budget, ...answer.headers },
    };
  }

  private async carryOut(plan: Plan, { token, message }: Incoming, request: LoggedRequest): Promise<Answer> {
    if (plan.api === 'git') return plan.run();
    if (plan.needsNoToken) return runOrRefuse(plan);
    if (!token) {
      return refusal(
        new ApiError(401, message.headers.authorization ? 'Bad credentials' : 'Requires authentication'),
      );
    }
    const budget = this.limits.budget(token.account, resourceOf(plan));
    if (plan.cost > 0 && budget.remaining === 0)
      return this.limits.exhausted(token.account, resourceOf(plan));
    const throttled = plan.isWrite && this.limits.admitWrite(token.account);
    if (throttled) return throttled;

    request.charge = Math.min(plan.cost, budget.remaining);
    budget.remaining -= request.charge;
    const answer = await runOrRefuse(plan);
    if (request.method !== 'GET' || answer.status !== 200) return answer;

    const content = answer.bytes ?? JSON.stringify(answer.json);
    const etag = `"${createHash('sha256').update(token.secret).update(content).digest('hex')}"`;
    if (!message.headers['if-none-match']?.includes(etag)) {
      return { ...answer, headers: { ...answer.headers, etag: `W/${etag}` } };
    }
    budget.remaining += request.charge;
    request.charge = 0;
    return { status: 304, headers: { etag } };
  }
}

function resourceOf(plan: Plan): 'core' | 'graphql' {
  return plan.api === 'graphql' ? 'graphql' : 'core';
}

async function runOrRefuse(plan: Plan): Promise<Answer> {
  try {
    return await plan.run();
  } catch (error) {
    if (error instanceof ApiError) return refusal(error);
    throw error;
  }
}

function failed(failure: Failure): Answer | undefined {
  const { status = 502, message, retryAfter } = failure;
  if (status === 'drop') return undefined;
  if (status === 'secondary-limit') return secondaryLimit(failure);
  if (failure.html) {
    const bytes = `<html><body><h1>${status} ${STATUS_CODES[status] ?? 'Error'}</h1></body></html>`;
    return { status, headers: { 'content-type': 'text/html' }, bytes };
  }
  const headers = retryAfter === undefined ? undefined : { 'retry-after': String(retryAfter) };
  return { ...refusal(new ApiError(status, message ?? STATUS_CODES[status] ?? 'Error')), headers };
}
