import { z } from 'zod';
import type { CommitStatus } from '../core/pull/facts.js';
import type { RepoContext } from './client.js';
import { list, write, type Listing } from './rest.js';
import { actorOf, optionalText, time } from './values.js';

const MAX_DESCRIPTION = 140;

const status = z.object({
  id: z.number(),
  context: z.string(),
  state: z.enum(['error', 'failure', 'pending', 'success']),
  description: optionalText,
  creator: z.object({ login: z.string(), type: z.string() }).nullish(),
  updated_at: time,
  target_url: z.string().nullish(),
});

/** Reads the newest status of each context. It lists all statuses, since the combined status omits who set them. */
export async function readStatuses(ctx: RepoContext, sha: string): Promise<Listing<CommitStatus>> {
  const route = 'GET /repos/{owner}/{repo}/commits/{ref}/statuses';
  const call = { action: 'read commit statuses', route, params: { ref: sha } };
  const { items, isTruncated } = await list(ctx, call, z.array(status));
  const newest = new Map<string, CommitStatus>();
  for (const item of items.sort((one, other) => one.id - other.id)) {
    newest.set(item.context.toLowerCase(), {
      context: item.context,
      state: item.state,
      description: item.description,
      creator: item.creator ? actorOf(item.creator.login, item.creator.type) : null,
      updatedAt: item.updated_at,
      url: item.target_url ?? null,
    });
  }
  return { items: [...newest.values()].sort((one, other) => one.updatedAt - other.updatedAt), isTruncated };
}

export interface NewStatus extends Pick<CommitStatus, 'context' | 'state' | 'description'> {
  url?: string | null;
}

/** Sets a status only if it differs, since GitHub allows at most 1,000 statuses for each commit and context. */
export async function setStatus(ctx: RepoContext, sha: string, wanted: NewStatus): Promise<void> {
  const { context, state, url = null } = wanted;
  const description = fitDescription(wanted.description);
  const { items } = await readStatuses(ctx, sha);
  const current = items.find((item) => item.context.toLowerCase() === context.toLowerCase());
  if (current?.state === state && current.description === description && current.url === url) return;
  const route = 'POST /repos/{owner}/{repo}/statuses/{sha}';
  const body = { context, state, description, target_url: url };
  await write(ctx, { action: 'set a commit status', route, params: { sha }, body }, status);
}

/** GitHub refuses a long description, and one with characters beyond the Basic Multilingual Plane. */
function fitDescription(description: string): string {
  const plain = description.replace(/[\u{10000}-\u{10FFFF}]/gu, '').trim();
  return plain.length > MAX_DESCRIPTION ? `${plain.slice(0, MAX_DESCRIPTION - 1)}…` : plain;
}
