import { z } from 'zod';
import { ObstructedError } from '../core/errors.js';
import type { PullContext, RepoContext } from './client.js';
import { findCopy, type IsSame, MAX_SEARCH_PAGES } from './comments.js';
import { Connection } from './connection.js';
import { orRefusal, Refusal } from './failures.js';
import { queryPull } from './graphql.js';
import { get, write } from './rest.js';
import { optionalText } from './values.js';

export interface NewReview {
  sha: string;
  body: string;
  event: 'COMMENT' | 'APPROVE' | 'REQUEST_CHANGES';
}

const ownReviews = new Connection(
  { parent: 'PullRequest', field: 'reviews', nodeFields: 'state body viewerDidAuthor' },
  z.object({ state: z.string(), body: z.string(), viewerDidAuthor: z.boolean() }),
);

export async function submitReview(
  ctx: PullContext,
  { sha, body, event }: NewReview,
  isSame: IsSame,
): Promise<void> {
  const pull = await queryPull(
    ctx,
    { action: 'read the reviews', fields: `id ${ownReviews.firstPage()}` },
    z.object({ id: z.string(), reviews: ownReviews.page }),
  );
  const reviews = await ownReviews.readRest(ctx, pull.id, pull.reviews, MAX_SEARCH_PAGES);
  if (findCopy(reviews, (review) => review.viewerDidAuthor && isSame(review.body))) return;
  if (reviews.items.some(({ state, viewerDidAuthor }) => viewerDidAuthor && state === 'PENDING')) {
    throw new ObstructedError(
      "Your unsubmitted review keeps togreen from posting the gate's. Submit or discard it.",
    );
  }
  const route = 'POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews';
  const params = { pull_number: ctx.ref.number };
  await write(
    ctx,
    { action: 'post a review', route, params, body: { commit_id: sha, body, event } },
    z.unknown(),
  );
}

/** Null if it is gone or the token may not read it. */
export async function readIssue(
  ctx: RepoContext,
  number: number,
): Promise<{ text: string; author: string } | null> {
  const route = 'GET /repos/{owner}/{repo}/issues/{issue_number}';
  const schema = z.object({
    title: z.string(),
    body: optionalText,
    user: z.object({ login: z.string() }).nullable(),
  });
  const issue = await orRefusal(
    get(ctx, { action: 'read an issue', route, params: { issue_number: number } }, schema),
    403,
    404,
    410,
  );
  return issue instanceof Refusal
    ? null
    : { text: `${issue.title}\n\n${issue.body}`, author: issue.user?.login ?? 'ghost' };
}
