import { isSameAccount } from '../core/pull/facts.js';
import { verdictReview } from '../core/pull/record/verdict-review.js';
import { markerIn } from '../core/pull/record/read-marker.js';
import type { Given, Result } from '../core/run/actions.js';
import { shorten } from '../core/words.js';
import { submitReview } from '../github/gate-review.js';
import { readDefaultBranchFile } from '../github/files.js';
import { readLinkedIssues } from '../queries/linked-issues.js';
import { asSecondIdentity } from '../github/auth/second-identity.js';
import { agentText, callAgent } from './agent-call.js';
import { type Context, recentReading } from './context.js';
import { hasKey } from './comments.js';
import { Checkout } from './checkout.js';

const CHECKLIST_FILES = ['.github/togreen-checklist.md', '.github/review-checklist.md', 'REVIEW.md'];
const LONGEST_DIFF = 400_000;
const MOST_ISSUES = 15;
const EVENTS = { approved: 'APPROVE', rework: 'REQUEST_CHANGES', human: 'COMMENT' } as const;

/**
 * Posts the review gate's verdict as a review. If one was posted for this head first, that one is returned instead.
 */
export async function postVerdict(
  context: Context,
  { verdict, issues }: Given<'postVerdict'>,
): Promise<Given<'postVerdict'>> {
  const { key, sha: head } = verdict;
  const { facts } = await recentReading(context, head);
  // GitHub lets nobody approve their own pull request.
  const isOther = facts.secondIdentity && !isSameAccount(facts.secondIdentity, facts.pull.author);
  const second = isOther ? asSecondIdentity(context.access, context.pull) : null;
  const { body } = verdictReview(verdict, issues);
  const standing = await submitReview(
    second ?? context.pull,
    { sha: head, body, event: second ? EVENTS[verdict.verdict] : 'COMMENT' },
    hasKey(key),
  );
  const posted = markerIn(standing);
  if (posted?.kind !== 'verdict') return { verdict, issues };
  const { kind: _kind, issues: postedIssues, ...postedVerdict } = posted;
  return { verdict: postedVerdict, issues: postedIssues };
}

/** Has an agent review the head for the review gate. That agent is told nothing about the run's own work. */
export async function review(context: Context, work: Given<'review'>): Promise<Result<'review'>> {
  const { pull } = (await recentReading(context, work.head)).facts;
  const checkout = await Checkout.open(context);
  const diff = pull.baseTip === null ? null : await checkout.wholeChange(pull.baseTip, work.head);
  if (diff === null || diff.length > LONGEST_DIFF) {
    return {
      kind: 'refused',
      costUsd: 0,
      reason: diff === null ? 'Its base is gone.' : 'Its diff is too long for one read.',
    };
  }
  const [issue, checklist] = await Promise.all([
    readLinkedIssues(context.pull, pull.body),
    readDefaultBranchFile(context.pull, CHECKLIST_FILES),
  ]);
  const task = {
    task: 'review',
    diff,
    description: `${pull.title}\n\n${pull.body}`,
    issue,
    checklist: checklist?.text ?? null,
  } as const;
  await checkout.checkOut(work.head, work.head);
  const result = await callAgent<'review'>(context, checkout, work, task, { about: work.earlierVerdicts });
  if (result.kind !== 'done') return result;
  const { costUsd, answer } = result;

  const tidy = (text: string): string => shorten(agentText(context, text), 500);
  const issues = answer.issues.slice(0, MOST_ISSUES).map(({ path, line, problem, fix }) => ({
    path: path && shorten(path, 200),
    line,
    problem: tidy(problem),
    fix: tidy(fix),
  }));
  const rest = answer.issues.length - issues.length;
  const more = {
    path: null,
    line: null,
    problem: `${rest} more issues did not fit.`,
    fix: 'Have it reviewed again.',
  };
  return { kind: 'done', costUsd, issues: rest > 0 ? [...issues, more] : issues };
}
