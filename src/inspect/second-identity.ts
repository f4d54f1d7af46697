import { variable } from '../config/env.js';
import { endpointOf } from '../config/github.js';
import { TogreenError } from '../core/errors.js';
import type { Actor } from '../core/facts.js';
import { GitHub, type PullContext } from '../github/client.js';
import { readViewer } from '../github/viewer.js';
import type { Access } from './access.js';

const TOKEN = 'TOGREEN_REVIEWER_TOKEN';

/** The account that gives the gate's verdict as a real approval or change request, if there is one. */
export function asSecondIdentity({ env }: Access, pull: PullContext): PullContext | null {
  const token = variable(env, TOKEN);
  return token === undefined ? null : { ...pull, github: new GitHub({ ...endpointOf(env), token }) };
}

export async function readSecondIdentity(access: Access, pull: PullContext): Promise<Actor | null> {
  const second = asSecondIdentity(access, pull);
  if (!second) return null;
  try {
    return await readViewer(second);
  } catch (error) {
    throw error instanceof TogreenError
      ? new TogreenError(`${TOKEN} does not work. ${error.message}`)
      : error;
  }
}
