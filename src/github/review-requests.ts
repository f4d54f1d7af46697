import { z } from 'zod';
import { type Actor, isSameAccount } from '../core/pull/facts.js';
import type { PullContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { queryPull } from './graphql.js';
import { REQUESTED_REVIEWER, requestedReviewer, reviewRequestList } from './lists.js';
import { readBack } from './read-back.js';
import { write } from './rest.js';
import { actorOf, author, AUTHOR, restLogin } from './values.js';

export interface RequestResult {
  /** GitHub shows that the review is requested. If not, `reason` says why. */
  took: boolean;
  reason?: string;
}

export function requestBotReview(ctx: PullContext, login: string, again = false): Promise<RequestResult> {
  return requestReview(ctx, actorOf(login, 'Bot'), again);
}

/** Requests people one at a time, since GitHub refuses a whole list if one person on it cannot review. */
export async function requestPeople(
  ctx: PullContext,
  logins: string[],
): Promise<(RequestResult & { login: string })[]> {
  const results = [];
  for (const login of logins) results.push({ login, ...(await requestReview(ctx, actorOf(login))) });
  return results;
}

async function requestReview(ctx: PullContext, reviewer: Actor, again = false): Promise<RequestResult> {
  const before = await readRequestState(ctx, reviewer);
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
    const { isRequested, eventIds } = await readRequestState(ctx, reviewer);
    return isRequested || eventIds.some((id) => !before.eventIds.includes(id));
  };
  if (await readBack(ctx, hasTaken, Boolean)) return { took: true };
  return {
    took: false,
    reason: `GitHub accepted the request but does not list ${reviewer.login} as a reviewer`,
  };
}

interface RequestState {
  isRequested: boolean;
  /**
   * The ids of the reviewer's request events and reviews. They show a request even after a bot has started to
   * review and left the list of requested reviewers.
   */
  eventIds: string[];
}

const REQUEST_STATE = `${reviewRequestList.firstPage()}
  reviews(last: 20) { nodes { id ${AUTHOR} } }
  timelineItems(last: 20, itemTypes: [REVIEW_REQUESTED_EVENT]) {
    nodes { ... on ReviewRequestedEvent { id ${REQUESTED_REVIEWER} } }
  }`;

const requestState = z.object({
  reviewRequests: reviewRequestList.page,
  reviews: z.object({ nodes: z.array(z.object({ id: z.string(), author })) }),
  timelineItems: z.object({ nodes: z.array(z.object({ id: z.string(), requestedReviewer })) }),
});

async function readRequestState(ctx: PullContext, reviewer: Actor): Promise<RequestState> {
  const operation = {
    action: 'read the review requests',
    fields: REQUEST_STATE,
    optional: ['requestedReviewer'],
  };
  const { reviewRequests, reviews, timelineItems } = await queryPull(ctx, operation, requestState);
  const isReviewer = (actor: Actor | null): boolean => actor !== null && isSameAccount(actor, reviewer);
  const events = [
    ...reviews.nodes.filter((review) => isReviewer(review.author)),
    ...timelineItems.nodes.filter((event) => isReviewer(event.requestedReviewer)),
  ];
  return { isRequested: reviewRequests.nodes.some(isReviewer), eventIds: events.map(({ id }) => id) };
}
