import { z } from 'zod';
import type { Comment, CommitStatus, Facts } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { jsonAfter } from '../parsing/embedded-json.js';
import { isHead } from '../parsing/shas.js';
import { noticeSign, noticeSigns, obstacleIn, type Notices } from '../parsing/notices.js';
import {
  landed,
  reviewSign,
  runSigns,
  SAME_EVENT_MS,
  settling,
  unavailable,
  inconclusive,
  unreviewedRun,
  progressFrom,
  running,
  type Sign,
} from '../parsing/signs.js';
import { account, ownsRun, ownsStatus } from './identity.js';

const SUMMARY = '<!-- This is an auto-generated comment: summarize by coderabbit.ai -->';
const REPLY = '<!-- This is an auto-generated reply by CodeRabbit -->';
const FREE_PLAN = '🎁 Summarized by CodeRabbit Free';
const RANGE = /between [0-9a-f]{7,40} and ([0-9a-f]{7,40})/;
const DONE = /^(?:Review completed|Finished)\b/;
const TOO_LARGE = /too many files|files exceed the limit/i;

const Coverage = z.object({ coveredCommitId: z.string(), kind: z.literal('reviewed') });

/** CodeRabbit edits these kinds of notice into its summary comment. */
const SUMMARY_NOTICES = [
  ['rate limited', 'rate_limit'],
  ['review paused', 'skipped'],
  ['skip review', 'skipped'],
  ['failure', 'error'],
] as const;

/** These notices appear in a status's description or a check run's title, even when it is green. */
const CHECK_NOTICES: Notices = [
  [TOO_LARGE, 'size'],
  [/^Review rate limited/, 'rate_limit'],
  [/^No files to review/, 'refused'],
  [/^(?:Review skipped|Review paused|Incremental review skipped)/, 'skipped'],
  [/^Review (?:failed|cancelled)/, 'error'],
];

const REPLY_NOTICES: Notices = [
  [/^[>#* ]*(?:Rate limit exceeded|Review limit reached|Review rate limited)/im, 'rate_limit'],
];

function between(text: string, opening: string, closing: string): string | undefined {
  const start = text.indexOf(opening);
  if (start === -1) return undefined;
  const end = text.indexOf(closing, start);
  return text.slice(start + opening.length, end === -1 ? undefined : end);
}

function noticeIn({ body }: Comment, kind: string): string | undefined {
  const name = `auto-generated comment: ${kind} by coderabbit.ai -->`;
  return between(body, `<!-- This is an ${name}`, `<!-- end of ${name}`);
}

/** Reads the summary's notices about the head: those that name it, or name no commit and were edited since its push. */
function noticesOf(summary: Comment, facts: Facts): Sign[] {
  const current = (kind: string): string | undefined => {
    const text = noticeIn(summary, kind);
    const named = RANGE.exec(text ?? '')?.[1];
    return (named ? isHead(named, facts) : summary.updatedAt >= facts.pull.pushedAt) ? text : undefined;
  };
  const signs = SUMMARY_NOTICES.flatMap(([kind, obstacle]) => {
    const body = current(kind);
    return body === undefined
      ? []
      : [noticeSign({ ...summary, body }, TOO_LARGE.test(body) ? 'size' : obstacle, facts)];
  });
  if (current('review in progress') !== undefined) {
    signs.push(running(summary.updatedAt, 'Its summary says that a review is in progress.'));
  }
  return signs;
}

/** Returns the summary's part about the latest review, if that review found nothing. */
function cleanRecentReview({ body }: Comment): string | undefined {
  const recent = between(body, '<!-- recent_review_start -->', '<!-- recent_review_end -->');
  return recent?.includes('No actionable comments were generated') ? recent : undefined;
}

/**
 * Tells whether the summary says that the head was reviewed. A commit range is not enough, since notices have one
 * too.
 */
function coversHead(summary: Comment, facts: Facts): boolean {
  return [
    jsonAfter(summary.body, '<!-- final_review_risk_coverage:', Coverage)?.coveredCommitId,
    jsonAfter(summary.body, '<!-- change_assessment_commit:', z.string()),
    RANGE.exec(cleanRecentReview(summary) ?? '')?.[1],
  ].some((sha) => isHead(sha, facts));
}

function saysHeadIsClean(summary: Comment, facts: Facts): boolean {
  const recent = cleanRecentReview(summary);
  return recent !== undefined && isHead(RANGE.exec(recent)?.[1] ?? facts.pull.head, facts);
}

/** Empty reviews only carry replies, early batches of comments, or an approval. */
function reviewSigns(facts: Facts): Sign[] {
  return account
    .reviews(facts)
    .filter(({ commit, body }) => commit === facts.pull.head && body.trim() !== '')
    .map((review) => reviewSign(review, facts));
}

function statusSigns(status: CommitStatus, done: (at: number) => Sign[]): Sign[] {
  const { state, description, creator, updatedAt: at } = status;
  const evidence = `Its status is ${state}: "${description}".`;
  if (state === 'pending') return [running(at, evidence)];
  const obstacle = obstacleIn(description, CHECK_NOTICES) ?? (state === 'success' ? undefined : 'error');
  if (obstacle) {
    return [
      {
        ...unavailable(at, evidence, { occurrence: `status@${at}`, obstacle }),
        yieldsToNoticeSince: at - SAME_EVENT_MS,
      },
    ];
  }
  if (creator === null) return [inconclusive(at, `${evidence} GitHub does not say who set it.`)];
  return DONE.test(description) ? done(at) : [inconclusive(at, evidence)];
}

export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const summary = account.summary(facts, SUMMARY);
  const notices = summary ? noticesOf(summary, facts) : [];
  const proofs = reviewSigns(facts);
  if (summary?.body.includes(FREE_PLAN) && proofs.length === 0) {
    const evidence = 'It is on the free plan, which summarizes and does not review.';
    notices.push(
      unavailable(summary.updatedAt, evidence, { occurrence: `comment:${summary.id}`, obstacle: 'refused' }),
    );
  } else if (summary && coversHead(summary, facts)) {
    const covered = [landed(summary.updatedAt, 'Its summary names the head as reviewed.')];
    // The summary can be edited before the review that holds the findings is posted.
    const hasVerdict = proofs.length > 0 || saysHeadIsClean(summary, facts);
    proofs.push(...(hasVerdict ? covered : settling(summary.updatedAt, facts, settle, covered)));
  }

  // A "completed" status counts only when there is neither a review nor a notice to go by.
  const done = (at: number): Sign[] =>
    proofs.length + notices.length > 0
      ? []
      : settling(at, facts, settle, [landed(at, 'It reports its review of the head as completed.')]);

  return progressFrom([
    ...proofs,
    ...notices,
    ...noticeSigns(
      account.comments(facts).filter(({ body }) => body.includes(REPLY)),
      REPLY_NOTICES,
      facts,
    ),
    ...facts.statuses.filter(ownsStatus).flatMap((status) => statusSigns(status, done)),
    ...runSigns(facts, ownsRun, (run, at) =>
      run.conclusion === 'success' && DONE.test(run.output.title)
        ? done(at)
        : [unreviewedRun(run, at, obstacleIn(run.output.title, CHECK_NOTICES))],
    ),
  ]);
}

/** CodeRabbit ignores a plain request for a commit that it has already seen, so that needs a full review. */
export function needsFullReview(facts: Facts): boolean {
  const summary = account.summary(facts, SUMMARY);
  const reports = [
    ...facts.statuses.filter(ownsStatus).map(({ description }) => description),
    ...facts.checkRuns.filter(ownsRun).map(({ output }) => output.title),
  ];
  return (
    reviewSigns(facts).length > 0 ||
    (summary !== undefined && coversHead(summary, facts)) ||
    reports.some((report) => DONE.test(report) || report.startsWith('Incremental review skipped'))
  );
}

/**
 * By default, CodeRabbit reviews each push, unless the pull request is a draft or does not target the default
 * branch.
 */
export function reviewsUnasked(facts: Facts): boolean {
  const { isDraft, base, defaultBranch } = facts.pull;
  const summary = account.summary(facts, SUMMARY);
  const isHeldBack =
    summary && (noticeIn(summary, 'review paused') ?? noticeIn(summary, 'skip review')) !== undefined;
  return !isDraft && base === defaultBranch && !isHeldBack;
}
