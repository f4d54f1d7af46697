import { z } from 'zod';
import type { Target } from '../../core/watcher/roster.js';
import type { Sign } from '../../core/watcher/sign.js';
import { readChecks } from '../checks.js';
import type { RepoContext } from '../client.js';
import { orRefusal, Refusal } from '../failures.js';
import { get, list } from '../rest.js';
import { digestOf } from './digest.js';
import { anything, call, post } from './requests.js';

/** The answer also holds counters of the whole repository, which must not wake a run. */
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

/** All that REST shows of each pull request. The requests are conditional, so it is free while nothing changes. */
export async function glanceClosely(ctx: RepoContext, targets: Target[]): Promise<[number, Sign][]> {
  const tips = new Map<string, Promise<unknown>>();
  const tipOf = (base: string): Promise<unknown> => {
    const tip = tips.get(base) ?? readTip(ctx, base);
    tips.set(base, tip);
    return tip;
  };
  return Promise.all(
    targets.map(async ({ number, head, base, unreadable }): Promise<[number, Sign]> => {
      const parts = await Promise.all([
        get(ctx, call('pulls/{number}', { number }), pull),
        tipOf(base),
        readChecks(ctx, head, unreadable),
        ...POSTS.map((path) => list(ctx, call(path, { number }), z.array(post))),
      ]);
      // For so few runs a moved base is worth a read, so it gets no part of its own.
      return [number, [null, digestOf(parts)]];
    }),
  );
}

/** Null once the branch is deleted, as the base of a stacked pull request is when the one below it lands. */
async function readTip(ctx: RepoContext, name: string): Promise<string | null> {
  const found = await orRefusal(get(ctx, call('branches/{branch}', { branch: name }), branch), 404);
  return found instanceof Refusal ? null : found.commit.sha;
}
