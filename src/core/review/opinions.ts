import type { Facts, Review } from '../facts.js';
import { isTrusted } from './trust.js';

/** The approvals, change requests and dismissed reviews of people with write access. A comment changes no opinion. */
function opinionsIn(facts: Facts): Review[] {
  return facts.reviews.filter(
    ({ state, author }) => state !== 'COMMENTED' && state !== 'PENDING' && isTrusted(author, facts),
  );
}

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

/** A second request for changes adds to the first. An approval or a dismissal withdraws all before it. */
export function unwithdrawnChangeRequests(facts: Facts): Review[] {
  const opinions = opinionsIn(facts);
  const withdrawnAt = new Map<string, number>();
  opinions.forEach(({ state, author }, index) => {
    if (state !== 'CHANGES_REQUESTED') withdrawnAt.set(author.login, index);
  });
  return opinions.filter(({ author }, index) => index > (withdrawnAt.get(author.login) ?? -1));
}
