import { z } from 'zod';
import type { Target } from '../../core/watcher/watchlist.js';
import type { Fingerprint } from '../../core/watcher/fingerprint.js';
import { readChecks } from '../checks.js';
import type { RepoContext } from '../client.js';
import { orRefusal, Refusal } from '../failures.js';
import { get, list } from '../rest.js';
import { digestOf } from './digest.js';
import { anything, call, post } from './requests.js';

/**
 * Only these fields are compared. GitHub's answer also holds counters of the whole repository, which must not wake a
 * run.
 */
const pull = z.object({
  updated_at: z.string(),
  state: z.string(),
  title: z.string(),
  body: anything,
  draft: anything,
  head: z.object({ sha: z.string() }),
  base: z.object({ ref: z.string() }),
  labels: anything,
  requested_reviewers: anything,
  requested_teams: anything,
  auto_merge: anything,
  mergeable_state: anything,
});

const POSTS = [
  'pulls/{number}/reviews',
  'pulls/{number}/comments',
  'issues/{number}/comments',
  'issues/{number}/reactions',
];

const branch = z.object({ commit: z.object({ sha: z.string() }) });

/** Fingerprints each pull request by conditional REST requests, which are free while nothing changes. */
export async function pollRest(ctx: RepoContext, targets: Target[]): Promise<[number, Fingerprint][]> {
  const tips = new Map<string, Promise<unknown>>();
  const tipOf = (base: string): Promise<unknown> => {
    const tip = tips.get(base) ?? readTip(ctx, base);
    tips.set(base, tip);
    return tip;
  };
  return Promise.all(
    targets.map(async ({ number, head, base, unreadable }): Promise<[number, Fingerprint]> => {
      const parts = await Promise.all([
        get(ctx, call('pulls/{number}', { number }), pull),
        tipOf(base),
        readChecks(ctx, head, unreadable),
        ...POSTS.map((path) => list(ctx, call(path, { number }), z.array(post))),
      ]);
      // The first part, for the base, stays null. So few runs are polled this way that each may wake when its base
      // moves.
      return [number, [null, digestOf(parts)]];
    }),
  );
}

/** Returns null for a deleted branch, such as the base of a stacked pull request after the one below it has merged. */
async function readTip(ctx: RepoContext, name: string): Promise<string | null> {
  const found = await orRefusal(get(ctx, call('branches/{branch}', { branch: name }), branch), 404);
  return found instanceof Refusal ? null : found.commit.sha;
}
