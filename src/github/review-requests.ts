import { z } from 'zod';
import { type Actor, isSameAccount } from '../core/facts.js';
import type { PullContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { queryPull } from './graphql.js';
import { REQUESTED_REVIEWER, requestedReviewer, reviewRequestList } from './lists.js';
import { readBack } from './read-back.js';
import { write } from './rest.js';
import { actorOf, author, AUTHOR, restLogin } from './values.js';

export interface RequestResult {
  took: boolean;
  reason?: string;
}

export function requestBotReview(ctx: PullContext, login: string, again = false): Promise<RequestResult> {
  return requestReview(ctx, actorOf(login, 'Bot'), again);
}

/** Asks one at a time, since GitHub refuses a whole list for one person who cannot review. */
export async function requestPeople(
  ctx: PullContext,
  logins: string[],
): Promise<(RequestResult & { login: string })[]> {
  const results = [];
  for (const login of logins) results.push({ login, ...(await requestReview(ctx, actorOf(login))) });
  return results;
}

async function requestReview(ctx: PullContext, reviewer: Actor, again = false): Promise<RequestResult> {
  const before = await readStanding(ctx, reviewer);
  if (before.isRequested && !again) return { took: true };

  // This endpoint adds to the requested reviewers and never replaces them.
  const call = {
    action: 'request a review',
    route: 'POST /repos/{owner}/{repo}/pulls/{pull_number}/requested_reviewers',
    params: { pull_number: ctx.ref.number },
    body: { reviewers: [restLogin(reviewer)] },
  };
  const outcome = await orRefusal(write(ctx, call, z.unknown()));
  if (outcome instanceof Refusal) return { took: false, reason: outcome.reason };

  const hasTaken = async (): Promise<boolean> => {
    const { isRequested, traces } = await readStanding(ctx, reviewer);
    return isRequested || traces.some((id) => !before.traces.includes(id));
  };
  if (await readBack(ctx, hasTaken, Boolean)) return { took: true };
  return {
    took: false,
    reason: `GitHub accepted the request but does not list ${reviewer.login} as a reviewer`,
  };
}

interface Standing {
  isRequested: boolean;
  /** Ids of request events and reviews. A bot leaves the list once it starts, but these stay. */
  traces: string[];
}

const STANDING = `${reviewRequestList.firstPage()}
  reviews(last: 20) { nodes { id ${AUTHOR} } }
  timelineItems(last: 20, itemTypes: [REVIEW_REQUESTED_EVENT]) {
    nodes { ... on ReviewRequestedEvent { id ${REQUESTED_REVIEWER} } }
  }`;

const standingAnswer = z.object({
  reviewRequests: reviewRequestList.page,
  reviews: z.object({ nodes: z.array(z.object({ id: z.string(), author })) }),
  timelineItems: z.object({ nodes: z.array(z.object({ id: z.string(), requestedReviewer })) }),
});

async function readStanding(ctx: PullContext, reviewer: Actor): Promise<Standing> {
  const operation = { action: 'read the review requests', fields: STANDING, optional: ['requestedReviewer'] };
  const { reviewRequests, reviews, timelineItems } = await queryPull(ctx, operation, standingAnswer);
  const isReviewer = (actor: Actor | null): boolean => actor !== null && isSameAccount(actor, reviewer);
  const traces = [
    ...reviews.nodes.filter((review) => isReviewer(review.author)),
    ...timelineItems.nodes.filter((event) => isReviewer(event.requestedReviewer)),
  ];
  return { isRequested: reviewRequests.nodes.some(isReviewer), traces: traces.map(({ id }) => id) };
}
