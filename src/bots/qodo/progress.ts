import type { Comment, Facts } from '../../core/pull/facts.js';
import type { Progress, ReviewRequest } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { noticeSigns } from '../parsing/notices.js';
import { inconclusive, landed, progressFrom, settling, type Sign } from '../parsing/signs.js';
import { summaryFindings } from './findings.js';
import {
  account,
  BUSY,
  commitNamedIn,
  HEADING,
  newestHeaded,
  NOTICES,
  summaryOf,
  unknownSummaryOf,
} from './identity.js';
import { reviewerGuideOf } from './merge.js';

function resultOf(facts: Facts): Comment | undefined {
  return summaryOf(facts) ?? reviewerGuideOf(facts);
}

function resultSigns(result: Comment, facts: Facts, settle: number): Sign[] {
  const { id, updatedAt: at } = result;
  const commit = commitNamedIn(result, facts);
  if (commit === facts.pull.head) {
    // The summary comes before the threads, so a finding that has no thread may still get one.
    const wait = summaryFindings(facts).length > 0 ? settle : 0;
    return settling(at, facts, wait, [landed(at, `Comment ${id} gives its result for the head.`)]);
  }
  const isUnnamedSummary = commit === null && at >= facts.pull.pushedAt && result === summaryOf(facts);
  return isUnnamedSummary ? [inconclusive(at, `Comment ${id} gives a result, but names no commit.`)] : [];
}

/** A comment that says Qodo is busy may have been left behind, so a later result outweighs it. */
function busySigns(facts: Facts): Sign[] {
  return account
    .comments(facts)
    .filter(({ body, updatedAt }) => updatedAt >= facts.pull.pushedAt && BUSY.test(body))
    .map(({ id, updatedAt: at }) => ({
      at,
      progress: { state: 'running', evidence: [`Comment ${id} says that it is reviewing.`] },
    }));
}

export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const result = resultOf(facts);
  const unknown = unknownSummaryOf(facts);
  const others = account.comments(facts).filter((comment) => comment !== result);
  return progressFrom([
    ...(result ? resultSigns(result, facts, settle) : []),
    ...(unknown
      ? [inconclusive(unknown.updatedAt, `Comment ${unknown.id} is in a form that togreen does not know.`)]
      : []),
    ...busySigns(facts),
    ...noticeSigns(others, NOTICES, facts),
  ]);
}

/** Qodo also posts where it never reviews: a description, or that it is paused after a trial or for lack of a seat. */
export function isReviewing(facts: Facts): boolean {
  return (
    newestHeaded(facts, HEADING) !== undefined ||
    reviewerGuideOf(facts) !== undefined ||
    busySigns(facts).length > 0
  );
}

/** Qodo Merge has a command of its own. */
export function request(facts: Facts): ReviewRequest {
  const isQodoMerge = summaryOf(facts) === undefined && reviewerGuideOf(facts) !== undefined;
  return { via: 'comment', body: isQodoMerge ? '/review' : '/agentic_review' };
}
