import type { Facts, Thread } from '../../core/facts.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { countIn, postedIn, remarkOf, shortfall } from '../reading/remarks.js';
import { readSections } from '../reading/sections.js';
import { newestRun } from '../reading/signs.js';
import { account, FOUND, isMarked, ownsRun, reviewsOf } from './identity.js';

const SEVERITY = /^\*\*(Critical|High|Medium|Low) Severity\*\*/m;
const NOISE = new RegExp(
  `${SEVERITY.source}|^(?:<(?:div|p)>)?<a href="https://cursor\\.com/.*|^<sup>(?:Reviewed|Written) by .*`,
  'gm',
);
const LOCATIONS = /<!-- LOCATIONS START([^<>]{0,5000}?)LOCATIONS END -->/;

function severityIn(body: string): Severity | null {
  const word = SEVERITY.exec(body)?.[1]?.toLowerCase();
  return word === 'critical' ? 'high' : ((word as Severity | undefined) ?? null);
}

function isBugbots({ comments: [first] }: Thread, facts: Facts): boolean {
  return isMarked(first) || facts.reviews.some((review) => review.id === first.reviewId && isMarked(review));
}

export function inline(thread: Thread, facts: Facts): Remark | null {
  if (!isBugbots(thread, facts)) return null;
  const { body } = thread.comments[0];
  const remark = remarkOf(body, severityIn(body), NOISE);
  const places = LOCATIONS.exec(body)?.[1]?.trim().split(/\r?\n/) ?? [];
  return places.length > 1
    ? { ...remark, body: `${remark.body}\n\nLocations: ${places.join(', ')}` }
    : remark;
}

/** Its findings are all inline, so only a count that the threads do not reach is left to report. */
export function hidden(facts: Facts): HiddenRemark[] {
  const { head, url } = facts.pull;
  const own = { ...facts, threads: account.threads(facts).filter((thread) => isBugbots(thread, facts)) };
  const remarks = reviewsOf(facts).flatMap((review) => {
    const { body, commit } = review;
    const missing = shortfall(body, countIn(body, FOUND), account.threadCount(own, commit));
    const unknown = readSections(body, { prose: /^\W*(?:bugbot autofix|about|tips?\b)/i });
    return postedIn([...missing, ...unknown], review, commit === head);
  });
  const run = newestRun(facts, ownsRun);
  if (run === undefined || remarks.some(({ standing }) => standing)) return remarks;

  // The run's count takes in issues from earlier commits.
  const missing = shortfall(run.output.summary, countIn(run.output.summary, FOUND), own.threads.length);
  return [...remarks, ...postedIn(missing, { commit: head, url: run.url ?? url }, true)];
}
