import type { Facts, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import { byCommit } from '../parsing/groups.js';
import { strip } from '../parsing/markdown.js';
import { priorityIn } from '../parsing/priority.js';
import { missedFindings, postedIn, remarkOf, unknownLayout } from '../parsing/remarks.js';
import { readSections, type Layout } from '../parsing/sections.js';
import { account, countOfFindings, reviewedCommit, reviewsOf } from './identity.js';

const PRIORITY = /(?<=^|<\/a> )P([0-3]): /m;
const BUTTON =
  /<a href="https:\/\/(?:www\.)?cubic\.dev\/[^<>]{0,500}>(?:\s{0,20}<\/?(?:picture|source|img)\b[^<>]{0,500}>){1,6}\s{0,20}<\/a>/;
const NOISE = new RegExp(`${PRIORITY.source}|${BUTTON.source}|^<sub>.*`, 'gm');

/**
 * cubic hides instructions for AI readers in HTML comments, of which the last may be cut off. Its metadata is one
 * line of JSON, which can quote the end of a comment.
 */
const HIDDEN_COMMENT = /<!-- cubic:[^]*?(?:-->|$)|<!-- metadata:(?:.*-->|.*)/g;
const LAYOUT: Layout = { prose: /^\W*(?:architecture diagram|confidence score)/i };

export function inline({ comments: [{ body }] }: Thread): Remark {
  const text = strip(body, HIDDEN_COMMENT);
  return remarkOf(text, priorityIn(text, PRIORITY), NOISE);
}

/** cubic's findings all have threads. This reports only unknown text, and a count that is higher than the threads. */
export function hidden(facts: Facts): HiddenRemark[] {
  const threadsOn = byCommit(account.threads(facts));
  return reviewsOf(facts).flatMap((review) => {
    const text = strip(review.body, HIDDEN_COMMENT);
    const declared = countOfFindings(review);
    const entries =
      declared === undefined
        ? [unknownLayout(text)]
        : [...missedFindings(text, declared, threadsOn(review.commit).length), ...readSections(text, LAYOUT)];
    return postedIn(entries, review, reviewedCommit(review) === facts.pull.head);
  });
}
