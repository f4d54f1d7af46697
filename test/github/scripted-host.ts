import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterEach } from '@jest/globals';
import { GitHub } from '../../src/github/client.js';

export const TOKEN = 'ghp_scripted0123456789';

type Handler = (response: ServerResponse, request: IncomingMessage) => void;

export function json(status: number, body: unknown, headers: Record<string, string> = {}) {
  return (response: ServerResponse) => {
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  };
}

/** Hosts that answer exactly as told, for answers that a healthy GitHub never gives. */
export function useScriptedHosts() {
  const closers: (() => void)[] = [];
  afterEach(() => closers.splice(0).forEach((close) => close()));

  return async (handler: Handler, timeoutMs?: number) => {
    const requests: IncomingMessage[] = [];
    const server = createServer((request, response) => {
      requests.push(request);
      handler(response, request);
    });
    closers.push(() => server.close().closeAllConnections());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    const url = `http://${host}`;
    const github = new GitHub({ apiUrl: url, graphqlUrl: `${url}/graphql`, token: TOKEN, timeoutMs });
    const ctx = { github, ref: { host, owner: 'fernworks', repo: 'seedbank', number: 7 }, writeGapMs: 0 };
    return { ctx, url, requests };
  };
}
