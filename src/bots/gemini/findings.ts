import type { Facts, Review, Thread } from '../../core/facts.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { postedIn, remarkOf, unknownLayout } from '../reading/remarks.js';
import { readSections, type Layout } from '../reading/sections.js';
import { account, isCodeReview } from './identity.js';
import { isUnknown } from './progress.js';

const BADGE = /!\[[\w-]{1,30}\]\(https:\/\/www\.gstatic\.com\/codereviewagent\/[\w.-]{1,60}\)/g;
const LAYOUT: Layout = { prose: /^(?:using gemini|highlights|changelog)/i };

/** Gravest first, since a security finding has two badges. */
const SEVERITIES: [RegExp, Severity][] = [
  [/\[(?:security-)?(?:critical|high)\]/, 'high'],
  [/\[(?:security-)?medium\]/, 'medium'],
  [/\[(?:security-)?low\]/, 'low'],
];

export function inline({ comments: [{ body }] }: Thread): Remark {
  const badges = body.match(BADGE)?.join() ?? '';
  return remarkOf(body, SEVERITIES.find(([alt]) => alt.test(badges))?.[1] ?? null, BADGE);
}

/** Its findings are all inline, so only a section or a review that togreen does not know is left to report. */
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
