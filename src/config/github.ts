import { TogreenError } from '../core/errors.js';
import { ask } from './ask.js';
import { type Env, variable } from './env.js';

export interface Endpoint {
  /** Without a final slash. */
  apiUrl: string;
  graphqlUrl: string;
  /** The web host, with its port if it has one. */
  host: string;
}

export function endpointOf(env: Env): Endpoint {
  const url = parseApiUrl(variable(env, 'GITHUB_API_URL') ?? 'https://api.github.com');
  const cloudHost = /^(?:api\.|www\.)?(github\.com|[^.]+\.ghe\.com)$/.exec(url.host)?.[1];
  if (cloudHost) {
    const apiUrl = `https://api.${cloudHost}`;
    return { apiUrl, graphqlUrl: `${apiUrl}/graphql`, host: cloudHost };
  }
  const path = url.pathname.replace(/\/+$/, '');
  // An Enterprise Server given by its web address alone serves its API under /api/v3.
  const apiUrl = url.origin + (path === '' && !isLoopback(url.host) ? '/api/v3' : path);
  return { apiUrl, graphqlUrl: `${apiUrl.replace(/\/api\/v3$/, '/api')}/graphql`, host: url.host };
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/.test(host);
}

export async function findToken(env: Env): Promise<string> {
  const token = await lookUpToken(env);
  if (token !== null) return token;
  throw new TogreenError(
    `No GitHub token found. Set GITHUB_TOKEN, or run \`gh auth login --hostname ${endpointOf(env).host}\`.`,
  );
}

/** For commands that can do without a token. */
export async function lookUpToken(env: Env): Promise<string | null> {
  return tokenInEnv(env) ?? (await ask('gh', ['auth', 'token', '--hostname', endpointOf(env).host], { env }));
}

function tokenInEnv(env: Env): string | undefined {
  for (const name of ['GITHUB_TOKEN', 'GH_TOKEN']) {
    const token = variable(env, name);
    if (token === undefined) continue;
    // An HTTP client would refuse it with an error that quotes the whole header.
    if (/[^!-~]/.test(token)) {
      throw new TogreenError(
        `${name} holds a space, a line break or a non-ASCII character, so it is not a token. Set it again.`,
      );
    }
    return token;
  }
  return undefined;
}

function parseApiUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new TogreenError(
      'GITHUB_API_URL is not an http(s) URL. Write it like https://github.example.com/api/v3.',
    );
  }
  if (url.username || url.password) {
    throw new TogreenError('GITHUB_API_URL holds credentials. Remove them, and set GITHUB_TOKEN instead.');
  }
  return url;
}
