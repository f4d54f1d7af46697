import type { Facts } from '../../core/pull/facts.js';
import type { HiddenRemark } from '../../core/pull/reviewers/review-bot.js';
import type { Account } from '../parsing/account.js';
import { byCommit } from '../parsing/groups.js';
import { postedIn, remarkOf, unparsed } from '../parsing/remarks.js';
import { isNamedRun } from './progress.js';

const COUNTED = /\b(\d{1,4}) (?:[a-z]{1,12} )?(?:issue|finding|problem|bug|concern)s?\b/i;
const POINTS_AT_CODE = /\w\.[a-z]\w{0,9}`?(?::\d|#L\d|,? \(?lines? \d)/i;
const FINDINGS_HEADING =
  /^(?:#{1,6} |\*\*)[^\w\n]{0,8}(?:[a-z]{1,12} )?(?:issues?|findings?|problems?|bugs?|concerns?)\b/im;
const RATED =
  /^[^\w\n]{0,12}(?:\d{1,2}\. \W{0,8})?(?:critical|blocker|blocking|major|high|bug|must[ -]fix|P[01])\b[*_\]]{0,3} ?[:*\]]/im;

/**
 * A declared reviewer may put findings only in a review's body or a comment, as claude-code-action does. Text about
 * the head that points at code, rates a finding, or counts more findings than there are threads, is left for the agent to read.
 */
export function findingsInText(account: Account, check: string | undefined, facts: Facts): HiddenRemark[] {
  const { head, pushedAt } = facts.pull;
  const threads = byCommit(account.threads(facts))(head).length;
  const posts = [
    ...account.reviews(facts).filter(({ commit, state }) => commit === head && state !== 'PENDING'),
    ...account.comments(facts).filter(({ updatedAt }) => updatedAt >= pushedAt),
  ];
  // A reviewer that has posted nothing may have put its review in its check's output.
  const outputs = facts.checkRuns
    .filter((run) => run.status === 'completed' && isNamedRun(run, check, facts))
    .map(({ output: { title, summary, text }, url }) => ({
      body: [title, summary, text].join('\n\n'),
      url: url ?? facts.pull.url,
    }));
  return (threads === 0 && posts.length === 0 ? outputs : posts).flatMap(({ body, url }) => {
    const { body: text, idText } = remarkOf(body, null);
    const declared = Math.max(0, Number(COUNTED.exec(text)?.[1] ?? 0) - threads);
    const isSuspect =
      declared > 0 ||
      POINTS_AT_CODE.test(text) ||
      (threads === 0 && (FINDINGS_HEADING.test(text) || RATED.test(text)));
    const entry = unparsed(
      text,
      'This text is free prose, and may hold findings that have no thread.',
      declared,
    );
    return isSuspect ? postedIn([{ ...entry, idText }], { commit: head, url }, true) : [];
  });
}
