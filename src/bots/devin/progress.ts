import type { CommitStatus, Facts } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { obstacleInCheck } from '../parsing/check-text.js';
import { obstacleIn, type Notices } from '../parsing/notices.js';
import {
  inconclusive,
  landed,
  progressFrom,
  reviewSign,
  running,
  settling,
  unavailable,
  unknownReview,
  type Sign,
} from '../parsing/signs.js';
import { isVerdict, ownsStatus, REQUEST, reviewsOf } from './identity.js';

const COMPLETED = /^Completed analysis\b/;
const TRIAL_OVER = /\btrial expired\b/i;
const NOTICES: Notices = [[/\bno credits\b|\btrial expired\b/i, 'quota']];

/** The status is `success` after a skipped review too, so its description decides. */
function statusSigns(status: CommitStatus, facts: Facts, settle: number): Sign[] {
  const { state, description, updatedAt: at } = status;
  const evidence = `Its status is ${state}: "${description}".`;
  const occurrence = `status@${at}`;
  if (state === 'pending') return [running(at, evidence)];
  const obstacle = obstacleIn(description, NOTICES) ?? obstacleInCheck(description);
  if (obstacle) return [unavailable(at, evidence, { occurrence, obstacle })];
  if (state !== 'success') return [{ at, progress: { state: 'failed', occurrence, evidence: [evidence] } }];
  if (!COMPLETED.test(description)) return [inconclusive(at, evidence)];
  return settling(at, facts, settle, [landed(at, evidence)]);
}

export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const reviews = reviewsOf(facts).filter(({ commit }) => commit === facts.pull.head);
  // Devin posts no review for a push in which it finds nothing new, so the status alone can show a review.
  const waitForReview = reviews.length > 0 ? 0 : settle;
  return progressFrom([
    ...reviews.map((review) => (isVerdict(review) ? reviewSign : unknownReview)(review, facts)),
    ...facts.statuses.filter(ownsStatus).flatMap((status) => statusSigns(status, facts, waitForReview)),
  ]);
}

/** Neither the coding agent's posts nor the status that an expired trial keeps setting mean that a review will come. */
export function isReviewing(facts: Facts): boolean {
  return (
    reviewsOf(facts).length > 0 ||
    facts.statuses.some((status) => ownsStatus(status) && !TRIAL_OVER.test(status.description))
  );
}

/** Devin can be set to review each push. That someone had to ask suggests that it is not. */
export function reviewsUnasked(facts: Facts): boolean {
  const wasAsked = facts.comments.some(({ body }) => body.startsWith(REQUEST));
  return !facts.pull.isDraft && !wasAsked && isReviewing(facts);
}
