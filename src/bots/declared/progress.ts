import type { CheckRun, Facts, Review } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Account } from '../parsing/account.js';
import { obstacleInCheck } from '../parsing/check-text.js';
import { noticeSign } from '../parsing/notices.js';
import {
  inconclusive,
  landed,
  progressFrom,
  reviewSign,
  running,
  runSigns,
  type Sign,
  unavailable,
  unreviewedRun,
} from '../parsing/signs.js';

/** A review of the code may quote any words, so only a post this short can be a notice. */
const LONGEST_NOTICE = 400;

/** A job of a called workflow is named `caller / job`. */
export function isNamed(name: string, check: string | undefined): boolean {
  if (check === undefined) return false;
  const [shown, wanted] = [name.toLowerCase(), check.toLowerCase()];
  return shown === wanted || shown.endsWith(` / ${wanted}`);
}

/** GitHub's pages show a job as `workflow / job`. Another workflow's job of that name is CI, and no review. */
export function isNamedRun({ name, suiteId }: CheckRun, check: string | undefined, facts: Facts): boolean {
  const workflow = facts.workflowRuns.find((run) => run.suiteId === suiteId);
  return isNamed(workflow ? `${workflow.name} / ${name}` : name, check);
}

export function progressOf(account: Account, check: string | undefined, facts: Facts): Progress {
  return progressFrom(check === undefined ? postSigns(account, facts) : checkSigns(check, facts));
}

/** With a check, only the check decides: a review may be the first of several that the bot posts while it works. */
function checkSigns(check: string, facts: Facts): Sign[] {
  const runs = runSigns(
    facts,
    (run) => isNamedRun(run, check, facts),
    (run, at) => {
      const obstacle = obstacleInCheck(`${run.output.title}\n${run.output.summary.slice(0, LONGEST_NOTICE)}`);
      const isReview =
        obstacle === undefined && (run.conclusion === 'success' || run.conclusion === 'neutral');
      return [isReview ? landed(at, `Its check ${run.name} has passed.`) : unreviewedRun(run, at, obstacle)];
    },
  );
  const statuses = facts.statuses
    .filter(({ context }) => isNamed(context, check))
    .map(({ context, state, description, updatedAt: at }): Sign => {
      const evidence = `Its status ${context} is ${state}${description && `: "${description}"`}.`;
      const obstacle = obstacleInCheck(description) ?? (state === 'success' ? undefined : 'error');
      if (state === 'pending') return running(at, evidence);
      return obstacle
        ? unavailable(at, evidence, { occurrence: `status@${at}`, obstacle })
        : landed(at, evidence);
    });
  return [...runs, ...statuses];
}

function postSigns(account: Account, facts: Facts): Sign[] {
  const { head, pushedAt } = facts.pull;
  const opening = new Set(facts.threads.map(({ comments: [first] }) => first.reviewId));
  // GitHub wraps a reply in an empty review, which is no verdict.
  const isVerdict = ({ id, body, state }: Review): boolean =>
    body.trim() !== '' || state !== 'COMMENTED' || opening.has(id);
  const reviews = account.reviews(facts).filter((review) => review.commit === head && isVerdict(review));
  const comments = account.comments(facts).filter(({ updatedAt }) => updatedAt >= pushedAt);
  return [...reviews, ...comments].map((post) => {
    const obstacle = post.body.length <= LONGEST_NOTICE ? obstacleInCheck(post.body) : undefined;
    if (obstacle) return noticeSign(post, obstacle, facts);
    if ('state' in post) return reviewSign(post, facts);
    const evidence = `Comment ${post.id} may say anything about any commit. Name the bot's \`check\` in \`reviewers\`.`;
    return inconclusive(post.updatedAt, evidence);
  });
}
