import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Token } from '../model/accounts.js';
import type { ApiError } from '../model/errors.js';

/** One line of the request log. */
export interface LoggedRequest {
  api: 'rest' | 'graphql' | 'git' | 'logs';
  method: string;
  /** The path with its query string, and without `/api/v3`. */
  path: string;
  /** A route as OpenAPI spells it, a GraphQL operation's name, `git fetch`, `git push`, or `lfs` and a step of it. */
  operation: string;
  /** The top-level fields of a GraphQL operation. */
  fields: string[];
  isWrite: boolean;
  /** The caller's login, or null without a valid token. */
  login: string | null;
  /** The JSON that was sent. */
  body: unknown;
  /** The HTTP status. It is zero until the request is answered, and for a dropped connection. */
  status: number;
  /** What the request took from the primary rate limit. */
  charge: number;
  /** The size of the pack, the list of refs or the LFS file that the answer to git held. */
  bytes?: number;
}

export interface Incoming {
  message: IncomingMessage;
  url: URL;
  /** The prefix that the request used, `/api/v3` or nothing. Links in the answer use the same one. */
  prefix: string;
  token: Token | undefined;
  raw: Buffer;
  json: unknown;
}

export interface Answer {
  status: number;
  headers?: Record<string, string>;
  json?: unknown;
  bytes?: Buffer | string;
}

/** A request that is understood and not yet carried out, so that a fault can come before or after it. */
export interface Plan extends Pick<LoggedRequest, 'api' | 'operation' | 'isWrite'> {
  fields?: string[];
  cost: number;
  /** Whether the handler authenticates the caller itself. Such a request is under no rate limit. */
  needsNoToken?: boolean;
  run: () => Answer | Promise<Answer>;
}

export function refusal({ status, message, errors }: ApiError): Answer {
  const documentation_url = 'https://docs.github.com/rest';
  return { status, json: { message, errors, documentation_url, status: String(status) } };
}

export function send(response: ServerResponse, { status, headers, json, bytes }: Answer): void {
  const type = json === undefined ? {} : { 'content-type': 'application/json; charset=utf-8' };
  response.writeHead(status, { ...type, ...headers }).end(json === undefined ? bytes : JSON.stringify(json));
}
