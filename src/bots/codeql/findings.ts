import type { Thread } from '../../core/pull/facts.js';
import type { Remark } from '../../core/pull/reviewers/review-bot.js';
import { withoutHtml } from '../parsing/html.js';
import { before, strip, suggestionIn, withUnixLines } from '../parsing/markdown.js';

/** The link leads to the alert's page, which an agent cannot open. Other scanners keep their names in the heading. */
const NOISE = /^\[Show more details\]\(.*|(?<=^## )CodeQL \/ /gm;
/** A message refers to other places in the code by links whose target is only a number. */
const NUMBERED_LINK = /\[([^[\]\n]{1,200})\]\(\d{1,4}\)/g;
/** Code Quality puts its advice below this line, as HTML. */
const RULE = /^---$/m;

/** The message quotes code such as `<!--` without escaping it, so it is not cleaned as markup. */
export function inline({ comments: [{ body }] }: Thread): Remark {
  const text = strip(withUnixLines(body), NOISE);
  const message = before(text, RULE);
  const advice = withoutHtml(text.slice(message.length).replace(RULE, ''));
  return {
    body: `${message.replace(NUMBERED_LINK, '$1').trim()}\n\n${advice}`.trim() || body,
    // Two alerts in one file can differ only in the number that their links end with.
    idText: body,
    // An alert's severity is only on its page.
    severity: null,
    suggestion: suggestionIn(text),
  };
}
