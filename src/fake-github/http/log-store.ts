import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Log } from '../model/checks.js';
import type { World } from '../model/world.js';
import type { LoggedRequest } from './exchange.js';

const LINK_LIFETIME_MS = 60_000;

/** The other host that job logs are fetched from. Its links are short-lived, and it refuses any token. */
export class LogStore {
  private readonly links = new Map<string, { log: NonNullable<Log>; expiresAt: number }>();

  constructor(
    private readonly world: World,
    private readonly url: string,
  ) {}

  linkTo(log: NonNullable<Log>): string {
    const path = `/job-logs.txt?sig=${randomUUID()}`;
    this.links.set(path, { log, expiresAt: this.world.now() + LINK_LIFETIME_MS });
    return this.url + path;
  }

  serve(
    { url: path = '', method = 'GET', headers }: IncomingMessage,
    response: ServerResponse,
  ): LoggedRequest {
    const link = this.links.get(path);
    if (!link || link.expiresAt < this.world.now() || headers.authorization) {
      response.writeHead(headers.authorization ? 401 : 403).end('Server failed to authenticate the request.');
    } else {
      response.writeHead(200, { 'content-type': 'text/plain' });
      // A client may hang up on a long log.
      pipeline(Readable.from(typeof link.log === 'string' ? [link.log] : link.log()), response).catch(() =>
        response.destroy(),
      );
    }
    const login = this.world.accounts.authenticate(headers.authorization)?.account.login ?? null;
    const read = { operation: 'download log', fields: [], isWrite: false, body: undefined, charge: 0 };
    return { api: 'logs', method, path, login, status: response.statusCode, ...read };
  }
}
