import type { Facts } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import { obstacleIn, type Notices } from '../parsing/notices.js';
import {
  eyesSigns,
  landed,
  runSigns,
  unavailable,
  unreviewedRun,
  progressFrom,
  type Sign,
} from '../parsing/signs.js';
import { account, ownsRun, findingCountOf } from './identity.js';

const SUBSCRIPTION = /^@claude review(?! once)/;

/** Claude's check run never fails, so a problem shows only in its title. */
const TITLES: Notices = [
  [/spend|quota|usage limit/i, 'quota'],
  [/\berror\b|timed out|\bfailed\b/i, 'error'],
];

const FROM_THE_ACTION =
  'Its comment is from claude-code-action, which names no commit. Declare the action in `reviewers`, with its job as `check`.';
const ACTION_COMMENT = /^(?:\*\*Claude (?:finished|encountered)|Claude Code is working)/;

/** The managed review begins each thread with a coloured circle, and has a check run. */
export function isReviewing(facts: Facts): boolean {
  const isAction =
    account.comments(facts).some(({ body }) => ACTION_COMMENT.test(body)) ||
    account.threads(facts).some(({ comments: [first] }) => !/🔴|🟡|🟣/u.test(first.body.slice(0, 20)));
  return !isAction || facts.checkRuns.some(ownsRun);
}

/** claude-code-action shares the account. Its comment is free text about any task and names no commit. */
function actionSigns(facts: Facts): Sign[] {
  return account
    .comments(facts)
    .filter(({ createdAt }) => createdAt >= facts.pull.pushedAt)
    .flatMap(({ id, body, updatedAt: at }): Sign[] => {
      if (body.startsWith('**Claude finished')) {
        return [unavailable(at, FROM_THE_ACTION, { occurrence: `comment:${id}`, obstacle: 'refused' })];
      }
      if (!body.startsWith('Claude Code is working')) return [];
      return [{ at, progress: { state: 'running', evidence: [`Comment ${id} says that it is working.`] } }];
    });
}

export function progress(facts: Facts): Progress {
  const runs = runSigns(facts, ownsRun, (run, at) => {
    const isReview =
      findingCountOf(run) !== undefined && (run.conclusion === 'neutral' || run.conclusion === 'success');
    return [
      isReview
        ? landed(at, `Run ${run.id} ends with its tally of findings.`)
        : unreviewedRun(run, at, obstacleIn(run.output.title, TITLES)),
    ];
  });
  // Any other mention of Claude gets a reaction too, so only one on a request counts.
  const requests = facts.comments.filter(({ body }) => body.startsWith('@claude review'));
  const eyes = eyesSigns(account, { ...facts, comments: requests });
  return progressFrom([...runs, ...eyes, ...(runs.length > 0 ? [] : actionSigns(facts))]);
}

/** A request without "once" subscribes the pull request to a review of every push. */
export function reviewsUnasked({ comments, writers, pull }: Facts): boolean {
  return comments.some(
    ({ body, author, createdAt }) =>
      SUBSCRIPTION.test(body) && writers.includes(author.login) && createdAt < pull.pushedAt,
  );
}
