/* Qodo Merge is Qodo's earlier product. It posts under the same logins, and lays out its results as tables. */
import type { Comment, Facts } from '../../core/pull/facts.js';
import type { HiddenRemark } from '../../core/pull/reviewers/review-bot.js';
import { before } from '../parsing/markdown.js';
import { postedIn, remarkOf, unparsed } from '../parsing/remarks.js';
import { commitNamedIn, newestHeaded } from './identity.js';

const GUIDE = /^## PR Reviewer Guide/;
const EARLIER_TABLES = /^#{1,6} Previous suggestions/m;

/** Each kind of comment, and what shows that it holds findings. */
const TABLES: [heading: RegExp, findings: RegExp][] = [
  [GUIDE, /Recommended focus areas|Key issues to review|<strong>Security concerns</],
  [/^## PR Code Suggestions/, /<table>/],
  [
    /^## PR Compliance Guide/,
    /<td[^<>]{0,20}>🔴|Security Compliance<\/strong><\/td><\/tr>\s{0,9}<tr><td[^<>]{0,20}>⚪/,
  ],
];

export function reviewerGuideOf(facts: Facts): Comment | undefined {
  return newestHeaded(facts, GUIDE);
}

/** Reports each table that holds findings as one unparsed finding. */
export function tableFindings(facts: Facts): HiddenRemark[] {
  const { head, pushedAt } = facts.pull;
  return TABLES.flatMap(([heading, findings]) => {
    const comment = newestHeaded(facts, heading);
    const text = before(comment?.body ?? '', EARLIER_TABLES);
    if (comment === undefined || !findings.test(text)) return [];
    // A first guide names no commit, so it is about the head if it is newer than the push.
    const commit = commitNamedIn(comment, facts) ?? (comment.updatedAt >= pushedAt ? head : null);
    const entry = unparsed(remarkOf(text, null).body, 'togreen does not parse the tables of Qodo Merge.');
    return postedIn([entry], { commit, url: comment.url }, commit === head);
  });
}
