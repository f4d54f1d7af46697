import { z } from 'zod';
import type { Target } from '../../core/watcher/roster.js';
import type { Sign } from '../../core/watcher/sign.js';
import { readChecks } from '../checks.js';
import type { Call, RepoContext } from '../client.js';
import { get, list } from '../rest.js';
import { digestOf } from './digest.js';

const anything = z.unknown().optional();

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

/** A review, a comment or a reaction. Times are whole seconds, so only the body shows every edit. */
export const post = z.object({ id: z.number(), body: anything, state: anything, reactions: anything });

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
    const tip = tips.get(base) ?? get(ctx, call('branches/{branch}', { branch: base }), branch);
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

export function call(path: string, params: Call['params']): Call {
  return { action: 'watch the pull requests', route: `GET /repos/{owner}/{repo}/${path}`, params };
}
