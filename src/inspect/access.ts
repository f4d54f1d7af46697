import type { Env } from '../config/env.js';
import { endpointOf, findToken } from '../config/github.js';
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
  const [token, identity] = await Promise.all([findToken(env), readIdentity(env)]);
  const access = { env, token, identity, github: new GitHub({ apiUrl, graphqlUrl, token }) };
  return () => Promise.resolve(access);
}
