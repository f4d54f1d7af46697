import type { Facts, Thread } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { withoutBlocks } from '../parsing/clean.js';
import { byCommit } from '../parsing/groups.js';
import { maskCode } from '../parsing/markdown.js';
import {
  countIn,
  postedByRun,
  postedIn,
  remarkOf,
  missedFindings,
  unknownLayout,
  unparsed,
} from '../parsing/remarks.js';
import { readSections, type Layout } from '../parsing/sections.js';
import { newestRun } from '../parsing/signs.js';
import { account, FOUND, isMarked, isVerdict, ownsRun, reviewsOf } from './identity.js';

const SEVERITY = /^\*\*(Critical|High|Medium|Low) Severity\*\*/m;
const NOISE = new RegExp(
  `${SEVERITY.source}|^(?:<(?:div|p)>)?<a href="https://cursor\\.com/.*|^<sup>(?:Reviewed|Written) by .*`,
  'gm',
);
const LOCATIONS = /<!-- LOCATIONS START([^<>]{0,5000}?)LOCATIONS END -->/;
const HIDDEN_SEVERITY = /^<!-- \*\*(Critical|High|Medium|Low) Severity\*\* -->/m;
const BUG = /^(?:#{1,4} |(?:<details[^<>]*>)?<summary>(?:<h\d>)?)Bug: |<!-- DESCRIPTION START/m;
const LAYOUT: Layout = { prose: /^\W*(?:bugbot autofix|about|tips?\b)/i };

function severityIn(body: string): Severity | null {
  const word = (SEVERITY.exec(body) ?? HIDDEN_SEVERITY.exec(body))?.[1]?.toLowerCase();
  return word === 'critical' ? 'high' : ((word as Severity | undefined) ?? null);
}

function bugbotsAmong(threads: Thread[], { reviews }: Facts): Thread[] {
  const marked = new Set<string | null>(reviews.filter(isMarked).map(({ id }) => id));
  return threads.filter(({ comments: [first] }) => isMarked(first) || marked.has(first.reviewId));
}

/** A thread without Bugbot's marker may be from Cursor's agent, and is a finding all the same. */
export function inline(thread: Thread): Remark {
  const { body } = thread.comments[0];
  const places = LOCATIONS.exec(body)?.[1]?.trim().split(/\r?\n/) ?? [];
  if (places.length < 2) return remarkOf(body, severityIn(body), NOISE);
  const remark = remarkOf(body, severityIn(body), NOISE, (text) =>
    withoutBlocks(text, /^Additional Locations/),
  );
  const list = `\n\nLocations: ${places.join(', ')}`;
  return {
    ...remark,
    body: remark.body + list,
    ...(remark.idText !== undefined && { idText: remark.idText + list }),
  };
}

/** Reports the bugs that are written out in a comment, or in a review that has no marker. */
function bugsInText(facts: Facts): HiddenRemark[] {
  const { head, pushedAt } = facts.pull;
  return [
    ...account
      .reviews(facts)
      .filter((review) => review.commit === head && review.state !== 'PENDING' && !isMarked(review)),
    ...account.comments(facts).filter(({ createdAt }) => createdAt >= pushedAt),
  ]
    .filter(({ body }) => BUG.test(maskCode(body)))
    .flatMap(({ body, url }) =>
      postedIn(
        [unparsed(body, 'This text describes a bug that has no thread.')],
        { commit: head, url },
        true,
      ),
    );
}

/**
 * Bugbot's findings all have threads. This reports only unknown text, and a count that is higher than the threads
 * found.
 */
export function hidden(facts: Facts): HiddenRemark[] {
  const threads = bugbotsAmong(account.threads(facts), facts);
  const threadsOn = byCommit(threads);
  const remarks = reviewsOf(facts).flatMap((review) => {
    const { body, commit } = review;
    const entries = isVerdict(review)
      ? [
          ...missedFindings(body, countIn(body, FOUND), threadsOn(commit).length),
          ...readSections(body, LAYOUT),
        ]
      : [unknownLayout(body)];
    return postedIn(entries, review, commit === facts.pull.head);
  });
  remarks.push(...bugsInText(facts));
  const run = newestRun(facts, ownsRun);
  if (run === undefined || remarks.some(({ standing }) => standing)) return remarks;

  // The check run's count includes issues from earlier commits, so it is compared with all of Bugbot's threads.
  const missing = missedFindings(run.output.summary, countIn(run.output.summary, FOUND), threads.length);
  return [...remarks, ...postedByRun(missing, run, facts)];
}
