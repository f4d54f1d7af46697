import { z } from 'zod';
import type { Call } from '../client.js';

export const WATCHING = 'watch the pull requests';

/** A field that is only compared, never read. */
export const anything = z.unknown().optional();

/** A review, a comment or a reaction. The body is compared, since times in whole seconds can hide an edit. */
export const post = z.object({ id: z.number(), body: anything, state: anything, reactions: anything });

export function call(path: string, params: Call['params']): Call {
  return { action: WATCHING, route: `GET /repos/{owner}/{repo}/${path}`, params };
}
