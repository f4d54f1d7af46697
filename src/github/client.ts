import { Octokit } from '@octokit/rest';
import { messageOf, PassingError, TogreenError } from '../core/errors.js';
import type { PullRef, RepoRef } from '../core/pull-ref.js';
import { Allowance } from './allowance.js';
import { BoundedCache } from './bounded-cache.js';
import { httpFailure, reasonOf, type Answer } from './failures.js';
import { Pace } from './pace.js';

export interface RepoContext {
  github: GitHub;
  ref: RepoRef;
  signal?: AbortSignal;
  /**
   * The pause that this caller leaves after the previous write. GitHub asks for a second.
   * Zero is for a server without secondary limits, and turns off all pacing.
   */
  writeGapMs?: number;
  /** The caller is only waiting, and leaves the last of the hourly allowance to people. */
  keepsReserve?: boolean;
}

export interface PullContext extends RepoContext {
  ref: PullRef;
}

export interface GitHubOptions {
  apiUrl: string;
  graphqlUrl: string;
  token: string;
  timeoutMs?: number;
}

export interface Call {
  /** What it is for, to complete "The token may not …". */
  action: string;
  /** As GitHub's reference writes it: `GET /repos/{owner}/{repo}`. */
  route: string;
  /** For the route and the query string. The context supplies `owner` and `repo`. */
  params?: Record<string, string | number>;
  body?: Record<string, unknown>;
  /** Answer with a redirect instead of following it. */
  keepRedirect?: boolean;
}

const API_VERSION = '2022-11-28';
const TIMEOUT_MS = 30_000;
const WRITE_GAP_MS = 1000;
const CACHED_CHARACTERS = 32_000_000;
const CACHED_PERMISSIONS = 10_000;

/** One token's connection to one host. Whoever shares it shares its caches, its allowance and its pace. */
export class GitHub {
  readonly graphqlUrl: string;
  readonly timeoutMs: number;
  readonly allowance = new Allowance();
  readonly permissions = new BoundedCache<{ canWrite: boolean; readAt: number }>(CACHED_PERMISSIONS);
  readonly #bodies = new BoundedCache<{ etag: string; json: string }>(
    CACHED_CHARACTERS,
    // The constant stands for the key and the entry itself, so that empty lists weigh something too.
    ({ json }) => json.length + 500,
  );
  readonly #pace = new Pace();
  readonly #octokit: Octokit;
  #token: string;

  constructor({ apiUrl, graphqlUrl, token, timeoutMs = TIMEOUT_MS }: GitHubOptions) {
    if (!/^[!-~]+$/.test(token)) {
      throw new TogreenError(
        'The GitHub token is empty or holds a space, a line break or a non-ASCII character. Copy it again.',
      );
    }
    const ignore = (): void => undefined;
    const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
    const baseUrl = apiUrl.replace(/\/+$/, '');
    this.#octokit = new Octokit({ baseUrl, userAgent: 'togreen', log, request: { log } });
    this.#token = token;
    this.graphqlUrl = graphqlUrl;
    this.timeoutMs = timeoutMs;
  }

  /** A conditional request: an answer that has not changed costs none of the hourly allowance. */
  async read(ctx: RepoContext, call: Call): Promise<unknown> {
    const key = JSON.stringify([ctx.ref.owner, ctx.ref.repo, call.route, call.params]);
    const cached = this.#bodies.get(key);
    const { status, headers, data } = await this.send(ctx, call, cached && { 'if-none-match': cached.etag });
    if (cached && status === 304) return JSON.parse(cached.json);
    const { etag } = headers;
    if (typeof etag === 'string') this.#bodies.set(key, { etag, json: JSON.stringify(data) });
    return data;
  }

  async waitForTurnToWrite({ signal, writeGapMs = WRITE_GAP_MS }: RepoContext): Promise<void> {
    if (writeGapMs > 0) await this.#pace.turnToWrite(writeGapMs, signal);
  }

  /** Sends one request, once. Any status from 400 up is thrown as a classified error. */
  async send(ctx: RepoContext, call: Call, headers: Record<string, string> = {}): Promise<Answer> {
    const resource = call.route.endsWith(this.graphqlUrl) ? 'graphql' : 'core';
    const admit = (): void => this.allowance.admit(resource, ctx.keepsReserve ?? false);
    admit();
    if (ctx.writeGapMs !== 0) await this.#pace.turnToSend(resource, call.route, ctx.signal);
    return this.#pace.inSlot(async () => {
      // Another caller may have been refused while this one stood in line.
      admit();
      const answer = await this.#exchange(ctx, call, headers);
      this.allowance.heedHeaders(resource, answer.headers);
      if (answer.status < 400) return answer;
      const attempt = { ref: ctx.ref, action: call.action };
      throw this.allowance.heedFailure(httpFailure(attempt, answer, this.redact(reasonOf(answer))));
    });
  }

  /** An App's token is replaced before it expires. Whoever holds this connection goes on with the new one. */
  renew(token: string): void {
    this.#token = token;
  }

  redact(text: string): string {
    return text.replaceAll(this.#token, '[token]');
  }

  async #exchange(
    { ref, signal }: RepoContext,
    call: Call,
    headers: Record<string, string>,
  ): Promise<Answer> {
    const timeout = AbortSignal.timeout(this.timeoutMs);
    try {
      const answer: Answer = await this.#octokit.request(call.route, {
        ...(call.route.includes('{owner}') && { owner: ref.owner, repo: ref.repo }),
        ...call.params,
        ...(call.body && { data: call.body }),
        headers: { authorization: `Bearer ${this.#token}`, 'x-github-api-version': API_VERSION, ...headers },
        request: {
          signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
          redirect: call.keepRedirect ? 'manual' : 'follow',
        },
      });
      if (isCutShort(answer)) throw new Error('the answer was cut short');
      return answer;
    } catch (error) {
      signal?.throwIfAborted();
      const { response } = error as { response?: Answer };
      if (response) return response;
      const cause = timeout.aborted ? `no answer in ${this.timeoutMs / 1000} s` : messageOf(error);
      throw new PassingError(
        `Cannot reach ${ref.host} to ${call.action} (${this.redact(cause)}). Check the connection and try again.`,
      );
    }
  }
}

/** Octokit hands over JSON that it could not read to the end as a string. */
function isCutShort({ status, headers, data }: Answer): boolean {
  return status <= 202 && typeof data === 'string' && String(headers['content-type']).includes('json');
}
