import type { Facts, Review } from '../facts.js';
import { isTrusted } from '../trust.js';

/**
 * Returns the approvals, change requests and dismissed reviews of people with write access. A review that only
 * comments does not change what its author has decided.
 */
function opinionsIn(facts: Facts): Review[] {
  return facts.reviews.filter(
    ({ state, author }) => state !== 'COMMENTED' && state !== 'PENDING' && isTrusted(author, facts),
  );
}

/** Returns the newest review of each person who still approves. */
export function standingApprovals(facts: Facts): Review[] {
  return lastOpinions(facts, 'APPROVED');
}

/** The newest review of each person who still asks for changes. */
export function standingChangeRequests(facts: Facts): Review[] {
  return lastOpinions(facts, 'CHANGES_REQUESTED');
}

function lastOpinions(facts: Facts, wanted: 'APPROVED' | 'CHANGES_REQUESTED'): Review[] {
  const newest = new Map(opinionsIn(facts).map((review) => [review.author.login, review]));
  return [...newest.values()].filter(({ state }) => state === wanted);
}

/**
 * Returns every change request that still counts, even several by one person. A later approval or dismissed review
 * withdraws all of that person's earlier requests.
 */
export function unwithdrawnChangeRequests(facts: Facts): Review[] {
  const opinions = opinionsIn(facts);
  const withdrawnAt = new Map<string, number>();
  opinions.forEach(({ state, author }, index) => {
    if (state !== 'CHANGES_REQUESTED') withdrawnAt.set(author.login, index);
  });
  return opinions.filter(({ author }, index) => index > (withdrawnAt.get(author.login) ?? -1));
}
