import type { Facts, Thread } from '../../core/facts.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { postedIn, remarkOf } from '../reading/remarks.js';
import { readSections } from '../reading/sections.js';
import { account, isCodeReview } from './identity.js';

const BADGE = /!\[[\w-]{1,30}\]\(https:\/\/www\.gstatic\.com\/codereviewagent\/[\w.-]{1,60}\)/g;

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

/** Its findings are all inline, so only a section that togreen does not know is left to report. */
export function hidden(facts: Facts): HiddenRemark[] {
  const reviews = account.reviews(facts).filter(isCodeReview);
  const deciding = reviews.findLast(({ commit }) => commit === facts.pull.head);
  return reviews.flatMap((review) =>
    postedIn(
      readSections(review.body, { prose: /^(?:using gemini|highlights|changelog)/i }),
      review,
      review === deciding,
    ),
  );
}
