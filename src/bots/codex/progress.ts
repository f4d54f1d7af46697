import { z } from 'zod';
import type { Comment, Facts } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { jsonAfter } from '../parsing/embedded-json.js';
import { isHead } from '../parsing/shas.js';
import { noticeSigns, type Notices } from '../parsing/notices.js';
import {
  eyesSigns,
  landed,
  reviewSign,
  settling,
  unavailable,
  inconclusive,
  unknownReview,
  progressFrom,
  running,
  type Sign,
} from '../parsing/signs.js';
import { account, commitNamedIn, isReport, REQUEST } from './identity.js';

const SUMMARY = '<!-- codex-pull-request-review-summary -->';
const CLEAN = /^Codex Review: Didn['’]t find any major issues/;

const NOTICES: Notices = [
  [/^(?:You have reached your Codex usage limits|Codex usage limits have been reached)/, 'quota'],
  [/^To use Codex here, /, 'refused'],
  [/^Codex Review: Something went wrong/, 'error'],
];

const State = z.object({
  code_review: z.object({
    commit_sha: z.string(),
    status: z.string(),
    has_any_findings: z.boolean().optional(),
  }),
});

/** What the edited summary says about the code review. A security review has its own row. */
interface Summary {
  comment: Comment;
  status: string | undefined;
  sha: string | undefined;
  hasFindings: boolean | undefined;
  trigger: string;
}

function summaryOf(facts: Facts): Summary | undefined {
  const comment = account.summary(facts, SUMMARY);
  if (comment === undefined) return undefined;
  const row = /^\|[^|\n]{0,20}\*\*Code Review\*\*.*/m.exec(comment.body)?.[0] ?? '';
  const [, , status = '', commit = '', trigger = ''] = row.split('|');
  const state = jsonAfter(comment.body, '<!-- codex-review-state:v1', State)?.code_review;
  return {
    comment,
    status: (state?.status ?? /\*\*(\w+)\*\*/.exec(status)?.[1])?.toLowerCase(),
    sha: state?.commit_sha ?? /[0-9a-f]{7,40}/.exec(commit)?.[0],
    hasFindings: state?.has_any_findings,
    trigger: trigger.trim(),
  };
}

/** Returns the signs from Codex's reviews and comments that name the head. */
function namedVerdicts(facts: Facts): Sign[] {
  const reviews = account
    .reviews(facts)
    .filter(({ body, commit }) => body.trim() !== '' && isHead(commitNamedIn(body, facts) ?? commit, facts))
    .map((review) => (isReport(review.body) ? reviewSign : unknownReview)(review, facts));
  const comments = account
    .comments(facts)
    .filter(({ body }) => (CLEAN.test(body) || isReport(body)) && isHead(commitNamedIn(body, facts), facts))
    .map(({ id, createdAt }) => landed(createdAt, `Comment ${id} gives its verdict on the head.`));
  return [...reviews, ...comments];
}

/** Returns the signs that Codex found nothing but that name no commit, such as a 👍. */
function unnamedVerdicts(facts: Facts): Sign[] {
  return [
    ...facts.reactions
      .filter(({ login, content }) => content === '+1' && account.hasLogin(login))
      .map(({ createdAt }) => landed(createdAt, 'It reacted with 👍.')),
    ...account
      .comments(facts)
      .filter(({ body }) => CLEAN.test(body) && commitNamedIn(body, facts) === undefined)
      .map(({ id, createdAt }) => landed(createdAt, `Comment ${id} says that it found nothing.`)),
  ];
}

/** A review that began before the push can end after it, and its 👍 looks like one for the head. */
function mayConcernOlderCommit(verdict: Sign, facts: Facts): boolean {
  const { pushedAt } = facts.pull;
  const comments = account.comments(facts);
  const askedAt = facts.comments.findLast(
    ({ body, createdAt }) => body.startsWith(REQUEST) && createdAt <= verdict.at,
  )?.createdAt;
  if (askedAt !== undefined && askedAt >= pushedAt) return false;
  const answers = [
    ...comments.map(({ createdAt }) => createdAt),
    ...account.reviews(facts).map(({ submittedAt }) => submittedAt ?? 0),
  ];
  const wasUnanswered = askedAt !== undefined && !answers.some((at) => at >= askedAt && at < pushedAt);
  const namedOlder = comments.some(({ body, createdAt }) => {
    const commit = commitNamedIn(body, facts);
    return createdAt >= pushedAt && commit !== undefined && !isHead(commit, facts);
  });
  return wasUnanswered || namedOlder;
}

function summarySigns({ comment, status, hasFindings }: Summary, facts: Facts, settle: number): Sign[] {
  const at = comment.updatedAt;
  const evidence = `Its summary has the review of the head as ${status ?? 'something unknown'}.`;
  if (status === 'running' || status === 'in_progress' || status === 'queued') return [running(at, evidence)];
  if (status === 'failed') {
    const failure = unavailable(at, evidence, {
      occurrence: `comment:${comment.id}@${at}`,
      obstacle: 'error',
    });
    return [{ ...failure, yieldsToNoticeSince: Math.max(facts.pull.pushedAt, at - settle) }];
  }
  if (status !== 'completed') return [inconclusive(at, evidence)];

  // Completed does not mean clean: the verdict itself has to be there.
  const cleans = hasFindings === undefined ? unnamedVerdicts(facts) : [];
  const hasVerdict =
    hasFindings === false ||
    cleans.some((clean) => clean.at >= facts.pull.pushedAt) ||
    namedVerdicts(facts).some(({ progress }) => progress.state === 'landed');
  if (hasVerdict) return [landed(at, evidence)];
  // An account can leave only one 👍, so an earlier review's 👍 counts for this review too if no findings follow.
  const late =
    cleans.length > 0 ? landed(at, evidence) : inconclusive(at, `${evidence} No verdict came with it.`);
  return settling(at, facts, settle, [late]);
}

export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const summary = summaryOf(facts);
  const signs = [
    ...namedVerdicts(facts),
    ...noticeSigns(account.comments(facts), NOTICES, facts),
    ...eyesSigns(account, facts),
  ];
  if (summary === undefined) {
    const fresh = unnamedVerdicts(facts)
      .filter(({ at }) => at > facts.pull.pushedAt)
      .slice(-1);
    signs.push(...fresh.filter((verdict) => !mayConcernOlderCommit(verdict, facts)));
  } else if (isHead(summary.sha, facts)) {
    signs.push(...summarySigns(summary, facts, settle));
  }
  return progressFrom(signs);
}

/** Whether Codex reviews each push is a setting, which shows only in what triggered its last review. */
export function reviewsUnasked(facts: Facts): boolean {
  return !facts.pull.isDraft && summaryOf(facts)?.trigger === 'New commits';
}
