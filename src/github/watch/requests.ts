import { z } from 'zod';
import type { Call } from '../client.js';

export const WATCHING = 'watch the pull requests';

/** A field that is only compared, never read. */
export const anything = z.unknown().optional();

/** A review, a comment or a reaction. Times are whole seconds, so only the body shows every edit. */
export const post = z.object({ id: z.number(), body: anything, state: anything, reactions: anything });

export function call(path: string, params: Call['params']): Call {
  return { action: WATCHING, route: `GET /repos/{owner}/{repo}/${path}`, params };
}
