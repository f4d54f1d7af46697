import { z } from 'zod';
import { TogreenError } from '../core/errors.js';
import type { PullContext } from './client.js';
import { Connection } from './connection.js';
import { write, type Listing } from './rest.js';

/** Tells whether a body is an earlier copy of the post. It is called only for posts of the token's own account. */
export type IsSame = (body: string) => boolean;

/** The search for an earlier copy reads more pages than other lists do, since missing the copy would post it twice. */
export const MAX_SEARCH_PAGES = 100;

export const createdPost = z.object({ html_url: z.string() }).transform((post) => ({ url: post.html_url }));

/** Finds an earlier copy of a post. It throws if there is none in a list that was not read to its end. */
export function findCopy<Item>(listing: Listing<Item>, isCopy: (item: Item) => boolean): Item | undefined {
  const copy = listing.items.find(isCopy);
  if (!copy && listing.isTruncated) {
    throw new TogreenError(
      'There are too many posts to tell whether togreen has written this one before. Continue in a new pull request.',
    );
  }
  return copy;
}

const commentBodies = new Connection(
  { parent: 'PullRequest', field: 'comments', nodeFields: 'url body viewerDidAuthor' },
  z.object({ url: z.string(), body: z.string(), viewerDidAuthor: z.boolean() }),
);

export async function postComment(ctx: PullContext, body: string, isSame: IsSame): Promise<{ url: string }> {
  const comments = await commentBodies.readAll(ctx, MAX_SEARCH_PAGES);
  const copy = findCopy(comments, (comment) => comment.viewerDidAuthor && isSame(comment.body));
  if (copy) return { url: copy.url };

  const route = 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments';
  const params = { issue_number: ctx.ref.number };
  return write(ctx, { action: 'post a comment', route, params, body: { body } }, createdPost);
}
