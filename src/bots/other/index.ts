import type { Facts } from '../../core/pull/facts.js';
import { verdictIn } from '../../core/pull/record/read-marker.js';
import type { HiddenRemark, ReviewBot } from '../../core/pull/reviewers/review-bot.js';
import { type Account, accountOf } from '../parsing/account.js';
import { NO_PLACE, postedIn, remarkOf } from '../parsing/remarks.js';

/** Reads a bot that togreen knows nothing about. Its threads are findings, and nothing waits for it. */
export function otherBot(login: string): ReviewBot {
  const account = accountOf(login.toLowerCase());
  return {
    id: login.toLowerCase(),
    name: login,
    isGeneric: true,
    isAuthor: account.isAuthor,
    ownsRun: () => false,
    ownsStatus: () => false,
    progress: () => ({ state: 'not_started', evidence: ['togreen cannot tell when this bot has reviewed.'] }),
    inline: ({ comments: [first] }) => remarkOf(first.body, null),
    hidden: (facts) => changeRequest(account, facts),
    request: () => ({ via: 'none' }),
    reviewsUnasked: () => true,
  };
}

/** A request for changes is an objection by itself, unless the review has threads that say what it is about. */
function changeRequest(account: Account, facts: Facts): HiddenRemark[] {
  // The review gate may post with the same account, and its verdicts are read elsewhere.
  const last = account
    .reviews(facts)
    .filter((review) => !verdictIn(review, facts))
    .findLast(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
  if (last?.state !== 'CHANGES_REQUESTED' || last.body.trim() === '') return [];
  if (facts.threads.some(({ comments: [first] }) => first.reviewId === last.id)) return [];
  return postedIn([{ ...NO_PLACE, ...remarkOf(last.body, null) }], last, true);
}
