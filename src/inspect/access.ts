import type { Env } from '../config/env.js';
import { endpointOf, findCredentials } from '../config/github.js';
import type { RepoRef } from '../core/pull-ref.js';
import { GitHub } from '../github/client.js';
import { type Identity, readIdentity } from './identity.js';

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
  const [credentials, identity] = await Promise.all([findCredentials(env), readIdentity(env)]);
  if ('appId' in credentials) {
    const app = new (await import('./app.js')).App(env, credentials);
    return (repo) => app.accessTo(repo);
  }
  const { token } = credentials;
  const access = { env, token, identity, github: new GitHub({ apiUrl, graphqlUrl, token }) };
  return () => Promise.resolve(access);
}
