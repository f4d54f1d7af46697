import type { Facts, Review, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { postedIn, remarkOf, unknownLayout } from '../parsing/remarks.js';
import { readSections, type Layout } from '../parsing/sections.js';
import { account, isCodeReview } from './identity.js';
import { isUnknown } from './progress.js';

const BADGE = /!\[[\w-]{1,30}\]\(https:\/\/www\.gstatic\.com\/codereviewagent\/[\w.-]{1,60}\)/g;
const LAYOUT: Layout = { prose: /^(?:using gemini|highlights|changelog)/i };

/** The most severe badges come first, since a security finding has two. */
const SEVERITIES: [RegExp, Severity][] = [
  [/\[(?:security-)?(?:critical|high)\]/, 'high'],
  [/\[(?:security-)?medium\]/, 'medium'],
  [/\[(?:security-)?low\]/, 'low'],
];

export function inline({ comments: [{ body }] }: Thread): Remark {
  const badges = body.match(BADGE)?.join() ?? '';
  return remarkOf(body, SEVERITIES.find(([alt]) => alt.test(badges))?.[1] ?? null, BADGE);
}

/** Gemini's findings all have threads, so this reports only sections and reviews that togreen does not know. */
export function hidden(facts: Facts): HiddenRemark[] {
  const reviews = account.reviews(facts);
  const isOfHead = ({ commit }: Review): boolean => commit === facts.pull.head;
  const deciding = reviews.filter(isCodeReview).findLast(isOfHead);
  return reviews.flatMap((review) => {
    if (isUnknown(review)) return postedIn([unknownLayout(review.body)], review, isOfHead(review));
    return isCodeReview(review)
      ? postedIn(readSections(review.body, LAYOUT), review, review === deciding)
      : [];
  });
}
