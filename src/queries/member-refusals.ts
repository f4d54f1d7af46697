import type { Actor } from '../core/pull/facts.js';
import type { Settings } from '../core/settings.js';
import type { RepoContext } from '../github/client.js';
import type { PullSummary } from '../github/pull-summaries.js';
import { restLogin } from '../github/values.js';
import { pullRefusal, authorAccessRefusal } from './preflight.js';

/**
 * Returns, by number, why togreen may not drive pull requests of a queue or a stack. An allowed author's access is
 * looked up only once.
 */
export async function memberRefusals(
  ctx: RepoContext,
  pulls: PullSummary[],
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
      (passed.has(account)
        ? undefined
        : await authorAccessRefusal({ ...ctx, ref }, author, viewer, settings));
    if (refusal === undefined) passed.add(account);
    else refusals.set(number, refusal);
  }
  return refusals;
}
