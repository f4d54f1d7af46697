import type { CheckRun, Facts } from '../../core/pull/facts.js';
import type { Obstacle, Progress } from '../../core/pull/reviewers/review-bot.js';
import { obstacleInCheck } from '../parsing/check-text.js';
import { obstacleIn, type Notices } from '../parsing/notices.js';
import { progressFrom, reviewSign, runSigns, unknownReview, unreviewedRun } from '../parsing/signs.js';
import { countOfFindings, MENTION, ownsRun, reviewedCommit, reviewsOf } from './identity.js';

const NOTICES: Notices = [
  [/\blimit reached\b|\bReviews resume on\b/, 'quota'],
  [/\breview not started\b/, 'skipped'],
];

/** Further down, a summary may describe the code. */
const OPENING = 400;

function obstacleInRun({ output: { title, summary } }: CheckRun): Obstacle | undefined {
  const text = `${title}\n${summary.slice(0, OPENING)}`;
  return obstacleIn(text, NOTICES) ?? obstacleInCheck(text);
}

/** The check run passes without a review too, and its wording after a review is unverified, so it never shows one. */
export function progress(facts: Facts): Progress {
  return progressFrom([
    ...reviewsOf(facts)
      .filter((review) => reviewedCommit(review) === facts.pull.head)
      .map((review) => (countOfFindings(review) === undefined ? unknownReview : reviewSign)(review, facts)),
    ...runSigns(facts, ownsRun, (run, at) => [unreviewedRun(run, at, obstacleInRun(run))]),
  ]);
}

/** cubic starts its check run with each review, so posts on other pull requests are no reason to wait. */
export function isReviewing(facts: Facts): boolean {
  return reviewsOf(facts).length > 0 || facts.checkRuns.some(ownsRun);
}

/** cubic reviews every push unless it is set not to, which an earlier request suggests. */
export function reviewsUnasked({ pull, comments }: Facts): boolean {
  return !pull.isDraft && !comments.some(({ body }) => body.startsWith(MENTION));
}
