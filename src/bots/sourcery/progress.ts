import type { Facts, Review } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { noticeSigns, obstacleIn, type Notices } from '../parsing/notices.js';
import {
  reviewSign,
  runSigns,
  settling,
  unknownReview,
  unreviewedRun,
  progressFrom,
} from '../parsing/signs.js';
import { account, isFullReview, ownsRun } from './identity.js';

/** Sourcery posts this to approve a push that it did not review in full. */
const QUICK_CHECK = /^### Sourcery assessment\s+\*\*Approved\.\*\*/;

const NOTICES: Notices = [
  [/^Sorry.{0,200}(?:has used its review budget|reached your weekly rate limit)/, 'quota'],
  [/^Sorry.{0,200}larger than the review limit/, 'size'],
  [/^Sorry/, 'refused'],
];

export function isUnknown(review: Review): boolean {
  const body = review.body.trim();
  return body !== '' && !isFullReview(review) && !QUICK_CHECK.test(body) && !obstacleIn(body, NOTICES);
}

export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const atHead = account
    .reviews(facts)
    .filter(({ commit, body }) => commit === facts.pull.head && body.trim() !== '');
  const full = atHead.filter(isFullReview).map((review) => reviewSign(review, facts));
  const unknown = atHead.filter(isUnknown).map((review) => unknownReview(review, facts));

  // A green run shows no review, and a red one can stand for blocking security findings in a real review.
  const runs = runSigns(facts, ownsRun, (run, at) => {
    if (run.conclusion === 'success') return atHead.length > 0 ? [] : settling(at, facts, settle, []);
    return full.some((sign) => sign.at >= (run.startedAt ?? 0)) ? [] : [unreviewedRun(run, at)];
  });

  return progressFrom([...full, ...unknown, ...runs, ...noticeSigns(atHead, NOTICES, facts)]);
}
