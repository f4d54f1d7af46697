import type { Facts, Thread } from '../../core/facts.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { byCommit } from '../reading/groups.js';
import { countIn, postedByRun, postedIn, remarkOf, shortfall, unknownLayout } from '../reading/remarks.js';
import { readSections, type Layout } from '../reading/sections.js';
import { newestRun } from '../reading/signs.js';
import { account, FOUND, isMarked, isVerdict, ownsRun, reviewsOf } from './identity.js';

const SEVERITY = /^\*\*(Critical|High|Medium|Low) Severity\*\*/m;
const NOISE = new RegExp(
  `${SEVERITY.source}|^(?:<(?:div|p)>)?<a href="https://cursor\\.com/.*|^<sup>(?:Reviewed|Written) by .*`,
  'gm',
);
const LOCATIONS = /<!-- LOCATIONS START([^<>]{0,5000}?)LOCATIONS END -->/;
const LAYOUT: Layout = { prose: /^\W*(?:bugbot autofix|about|tips?\b)/i };

function severityIn(body: string): Severity | null {
  const word = SEVERITY.exec(body)?.[1]?.toLowerCase();
  return word === 'critical' ? 'high' : ((word as Severity | undefined) ?? null);
}

function bugbotsAmong(threads: Thread[], { reviews }: Facts): Thread[] {
  const marked = new Set<string | null>(reviews.filter(isMarked).map(({ id }) => id));
  return threads.filter(({ comments: [first] }) => isMarked(first) || marked.has(first.reviewId));
}

export function inline(thread: Thread, facts: Facts): Remark | null {
  if (bugbotsAmong([thread], facts).length === 0) return null;
  const { body } = thread.comments[0];
  const remark = remarkOf(body, severityIn(body), NOISE);
  const places = LOCATIONS.exec(body)?.[1]?.trim().split(/\r?\n/) ?? [];
  return places.length > 1
    ? { ...remark, body: `${remark.body}\n\nLocations: ${places.join(', ')}` }
    : remark;
}

/** Its findings are all inline, so only unknown text and a count that the threads do not reach are left to report. */
export function hidden(facts: Facts): HiddenRemark[] {
  const threads = bugbotsAmong(account.threads(facts), facts);
  const threadsOn = byCommit(threads);
  const remarks = reviewsOf(facts).flatMap((review) => {
    const { body, commit } = review;
    const entries = isVerdict(review)
      ? [...shortfall(body, countIn(body, FOUND), threadsOn(commit).length), ...readSections(body, LAYOUT)]
      : [unknownLayout(body)];
    return postedIn(entries, review, commit === facts.pull.head);
  });
  const run = newestRun(facts, ownsRun);
  if (run === undefined || remarks.some(({ standing }) => standing)) return remarks;

  // The run's count takes in issues from earlier commits.
  const missing = shortfall(run.output.summary, countIn(run.output.summary, FOUND), threads.length);
  return [...remarks, ...postedByRun(missing, run, facts)];
}
