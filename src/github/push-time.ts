import { z } from 'zod';
import type { RepoContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { get } from './rest.js';
import { time } from './values.js';

const pushes = z.array(z.object({ after: z.string(), timestamp: time }));

/** Returns when the branch last moved to this commit, or null if its recent activity is unreadable or does not say. */
export async function readPushTime(ctx: RepoContext, branch: string, sha: string): Promise<number | null> {
  const route = 'GET /repos/{owner}/{repo}/activity';
  const call = { action: "read the branch's pushes", route, params: { ref: `refs/heads/${branch}` } };
  const newestFirst = await orRefusal(get(ctx, call, pushes));
  if (newestFirst instanceof Refusal) return null;
  return newestFirst.find(({ after }) => after === sha)?.timestamp ?? null;
}
