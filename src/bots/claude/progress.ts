import type { Facts } from '../../core/facts.js';
import type { Progress } from '../../core/review-bot.js';
import { obstacleIn, type Notices } from '../reading/notices.js';
import { eyesSigns, landed, runSigns, unclear, unreviewedRun, weigh, type Sign } from '../reading/signs.js';
import { account, ownsRun, tallyOf } from './identity.js';

const SUBSCRIPTION = /^@claude review(?! once)/;

/** Its run never fails, so trouble shows only in the title. */
const TITLES: Notices = [
  [/spend|quota|usage limit/i, 'quota'],
  [/\berror\b|timed out|\bfailed\b/i, 'error'],
];

/** claude-code-action shares the account. Its comment is free text about any task and names no commit. */
function actionSigns(facts: Facts): Sign[] {
  return account
    .comments(facts)
    .filter(({ createdAt }) => createdAt >= facts.pull.pushedAt)
    .flatMap(({ id, body, updatedAt: at }): Sign[] => {
      if (body.startsWith('**Claude finished')) {
        return [
          unclear(at, `Comment ${id} is from claude-code-action, whose free text togreen cannot judge.`),
        ];
      }
      if (!body.startsWith('Claude Code is working')) return [];
      return [{ at, progress: { state: 'running', evidence: [`Comment ${id} says that it is working.`] } }];
    });
}

export function progress(facts: Facts): Progress {
  const runs = runSigns(facts, ownsRun, (run, at) => {
    const isReview =
      tallyOf(run) !== undefined && (run.conclusion === 'neutral' || run.conclusion === 'success');
    return [
      isReview
        ? landed(at, `Run ${run.id} ends with its tally of findings.`)
        : unreviewedRun(run, at, obstacleIn(run.output.title, TITLES)),
    ];
  });
  // Any other mention of Claude gets a reaction too, so only one on a request counts.
  const requests = facts.comments.filter(({ body }) => body.startsWith('@claude review'));
  const eyes = eyesSigns(account, { ...facts, comments: requests });
  return weigh([...runs, ...eyes, ...(runs.length > 0 ? [] : actionSigns(facts))]);
}

/** A request without "once" subscribes the pull request to a review of every push. */
export function reviewsUnasked({ comments, writers, pull }: Facts): boolean {
  return comments.some(
    ({ body, author, createdAt }) =>
      SUBSCRIPTION.test(body) && writers.includes(author.login) && createdAt < pull.pushedAt,
  );
}
