import type { Actor } from '../core/facts.js';
import type { Settings } from '../core/settings.js';
import type { RepoContext } from '../github/client.js';
import type { Outline } from '../github/members.js';
import { restLogin } from '../github/values.js';
import { pullRefusal, strangerRefusal } from './preflight.js';

/** Why togreen may not drive members of a queue or a stack, by number. An author who passes is asked about once. */
export async function memberRefusals(
  ctx: RepoContext,
  pulls: Outline[],
  viewer: Actor,
  settings: Settings,
): Promise<Map<number, string>> {
  const refusals = new Map<number, string>();
  const passed = new Set<string>();
  for (const pull of pulls) {
    const { number, author } = pull;
    const ref = { ...ctx.ref, number };
    const account = restLogin(author);
    const refusal =
      pullRefusal(ref, pull, viewer, settings) ??
      (passed.has(account) ? undefined : await strangerRefusal({ ...ctx, ref }, author, viewer, settings));
    if (refusal === undefined) passed.add(account);
    else refusals.set(number, refusal);
  }
  return refusals;
}
