import type { Facts, Review } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import { noticeSign, noticeSigns, obstacleIn, type Notices } from '../parsing/notices.js';
import { eyesSigns, reviewSign, unknownReview, progressFrom, type Sign } from '../parsing/signs.js';
import { account, isCodeReview } from './identity.js';

const SUMMARY = /^\s*## Summary of Changes/;
const SHUT_DOWN = 'The consumer version of Gemini Code Assist on GitHub has been sunset';

const NOTICES: Notices = [
  [/You have reached your daily quota limit/, 'quota'],
  [/Gemini is unable to generate a review/, 'refused'],
  [/Gemini encountered an error/, 'error'],
];

export function isUnknown(review: Review): boolean {
  const { body } = review;
  return body.trim() !== '' && !isCodeReview(review) && !SUMMARY.test(body) && !obstacleIn(body, NOTICES);
}

/** A notice that the service has shut down applies to later pushes too, unless a review has come since. */
function shutdownSigns(facts: Facts): Sign[] {
  const lastReview = account.reviews(facts).findLast(isCodeReview)?.submittedAt ?? 0;
  return account
    .comments(facts)
    .filter(({ body, updatedAt }) => body.slice(0, 200).includes(SHUT_DOWN) && updatedAt >= lastReview)
    .map((comment) => noticeSign(comment, 'refused', facts));
}

export function progress(facts: Facts): Progress {
  const atHead = account.reviews(facts).filter(({ commit }) => commit === facts.pull.head);
  const others = atHead.filter((review) => !isCodeReview(review) && !SUMMARY.test(review.body));
  const comments = account.comments(facts).filter(({ body }) => !SUMMARY.test(body));
  return progressFrom([
    ...atHead.filter(isCodeReview).map((review) => reviewSign(review, facts)),
    ...atHead.filter(isUnknown).map((review) => unknownReview(review, facts)),
    ...noticeSigns([...others, ...comments], NOTICES, facts),
    ...shutdownSigns(facts),
    ...eyesSigns(account, facts),
  ]);
}
