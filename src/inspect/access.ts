import type { Env } from '../config/env.js';
import { endpointOf, findCredentials } from '../config/github.js';
import type { RepoRef } from '../core/pull-ref.js';
import { GitHub } from '../github/client.js';
import { type Identity, readIdentity } from './identity.js';
import { Perishables } from './perishables.js';

/** A worker lives for weeks, and must not go on committing unsigned after signing is switched on. */
const IDENTITY_LIFE_MS = 3000;

/** The operator's means in one repository: a token's connection to GitHub, and who they are to git. */
export interface Access {
  env: Env;
  token: string;
  github: GitHub;
  identity: Identity;
}

/** Ask for each piece of work, since a token can expire. */
export type AccessTo = (repo: RepoRef) => Promise<Access>;

export async function openAccess(env: Env): Promise<AccessTo> {
  const { apiUrl, graphqlUrl } = endpointOf(env);
  const credentials = await findCredentials(env);
  if ('appId' in credentials) {
    const app = new (await import('./app.js')).App(env, credentials);
    return (repo) => app.accessTo(repo);
  }
  const { token } = credentials;
  const github = new GitHub({ apiUrl, graphqlUrl, token });
  const identities = new Perishables<Identity>(IDENTITY_LIFE_MS);
  return async () => ({
    env,
    token,
    github,
    identity: await identities.obtain('operator', () => readIdentity(env)),
  });
}
