import type { Comment, Facts } from '../../core/pull/facts.js';
import { accountOf } from '../parsing/account.js';
import { before, maskCode } from '../parsing/markdown.js';
import { obstacleIn, type Notices } from '../parsing/notices.js';
import { fullSha } from '../parsing/shas.js';

export const account = accountOf('qodo-code-review', 'qodo-merge-pro', 'qodo-free-for-open-source-projects');

export const HEADING = /Code Review by Qodo/;
/** Qodo uses the same heading while it works and after an error, so a summary also has to give a result. */
const RESULT = /\bBugs \(\d|<summary> {0,9}\d{1,4}\. |\bno (?:issues found|open findings)\b/i;
const EARLIER_RESULTS = /<!-- FOLDED_SECTION_START -->|^### Previous review results/m;

export const BUSY = /^[^]{0,300}<h3>(?:Qodo is busy working|Looking for bugs\?)/;
export const NOTICES: Notices = [
  [/^[^]{0,100}Qodo reviews are paused/, 'refused'],
  [/^[^]{0,50}Code Review by Qodo[^]{0,400}something went wrong/i, 'error'],
];

const UPDATED_UNTIL = /Review updated until commit (?:https:\/\/\S{1,300}\/commit\/)?([0-9a-f]{7,40})\b/;
const COMMIT_MARKER = /<!-- (?:https:\/\/\S{1,300}\/commit\/)?([0-9a-f]{7,40}) -->/;

/** Returns Qodo's most recently edited comment that opens with this heading. */
export function newestHeaded(facts: Facts, heading: RegExp, content = /^/): Comment | undefined {
  return account
    .comments(facts)
    .filter(({ body }) => heading.test(body.slice(0, 100)) && content.test(body))
    .sort((a, b) => a.updatedAt - b.updatedAt)
    .at(-1);
}

/** Returns the comment that Qodo edits to hold the result of each review. */
export function summaryOf(facts: Facts): Comment | undefined {
  return newestHeaded(facts, HEADING, RESULT);
}

/** Returns the newest comment with the summary's heading, if it is from after the push and in no known form. */
export function unknownSummaryOf(facts: Facts): Comment | undefined {
  const comment = newestHeaded(facts, HEADING);
  if (comment === undefined || comment.updatedAt < facts.pull.pushedAt) return undefined;
  const { body } = comment;
  return RESULT.test(body) || BUSY.test(body) || obstacleIn(body, NOTICES) ? undefined : comment;
}

/** Qodo keeps the results for earlier commits below the current ones. */
export function currentPart({ body }: Comment): string {
  return before(body, EARLIER_RESULTS);
}

/** Returns the commit that a comment says it is about. A link to a commit that resolved a finding is not that. */
export function commitNamedIn(comment: Comment, facts: Facts): string | null {
  const match =
    UPDATED_UNTIL.exec(maskCode(currentPart(comment))) ?? COMMIT_MARKER.exec(maskCode(comment.body));
  return match?.[1] === undefined ? null : fullSha(match[1], facts);
}
