import type { CheckRun, Facts, Review } from '../../core/facts.js';
import type { Obstacle, Progress } from '../../core/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { account, hasPassed, originOf } from './identity.js';

/** What Copilot has left at the head. */
interface Seen {
  isRequested: boolean;
  /** Its runs, and those that may be its. */
  runs: CheckRun[];
  /** The newest run, leaving out passed ones of unknown origin. */
  run: CheckRun | undefined;
  review: Review | undefined;
  now: number;
  settle: number;
}

const REFUSAL = /^Copilot (?:encountered an error|was unable to review|wasn['’]t able to review)\b.{0,300}/;

export function refusalIn(body: string): { obstacle: Obstacle; sentence: string } | undefined {
  const sentence = REFUSAL.exec(body.trimStart())?.[0];
  if (sentence === undefined) return undefined;
  if (sentence.includes('encountered an error')) return { obstacle: 'error', sentence };
  if (sentence.includes('quota')) return { obstacle: 'quota', sentence };
  return { obstacle: sentence.includes('exceeds the maximum') ? 'size' : 'refused', sentence };
}

/** The gate. The first rule that applies decides. */
const RULES: ((seen: Seen) => Progress | false | undefined)[] = [
  ({ isRequested }) => isRequested && { state: 'running', evidence: ['A review request is outstanding.'] },

  ({ runs }) => {
    const run = runs.find(({ status }) => status !== 'completed');
    return run && { state: 'running', evidence: [`Review run ${run.id} is ${run.status}.`] };
  },

  ({ review }) =>
    review?.state === 'PENDING' && {
      state: 'running',
      evidence: [`Review ${review.id} is not submitted yet.`],
    },

  ({ runs }) => {
    const run = runs.find(({ startedAt, completedAt }) => startedAt === null && completedAt === null);
    return (
      run && {
        state: 'inconclusive',
        evidence: [`Review run ${run.id} has no times, so runs cannot be ordered.`],
      }
    );
  },

  // After a rerun, a review from before the newest run began is not that run's, which may still follow.
  ({ runs, run, review, now, settle }) => {
    if (runs.length < 2) return undefined;
    if (!run || !hasPassed(run) || (review?.submittedAt ?? Infinity) >= timeOf(run)) return undefined;
    return awaitingReview(run, now, settle);
  },

  ({ review }) => {
    const refusal = review && refusalIn(review.body);
    return (
      refusal && {
        state: 'unavailable',
        obstacle: refusal.obstacle,
        occurrence: `review:${review.id}`,
        evidence: [refusal.sentence],
      }
    );
  },

  ({ run }) =>
    run &&
    !hasPassed(run) && {
      state: 'failed',
      occurrence: `run:${run.id}`,
      evidence: [`Review run ${run.id} concluded ${run.conclusion ?? 'nothing'}.`],
    },

  ({ review }) =>
    review?.state === 'DISMISSED' && {
      state: 'dismissed',
      occurrence: `review:${review.id}`,
      evidence: [`Review ${review.id} of the head was dismissed.`],
    },

  ({ review }) => review && { state: 'landed', evidence: [`Review ${review.id} is of the head.`] },

  ({ run, now, settle }) => run && awaitingReview(run, now, settle),

  ({ run }) => run && { state: 'landed', evidence: [`Review run ${run.id} passed, and no review followed.`] },

  ({ runs }) =>
    runs.length > 0 && {
      state: 'inconclusive',
      evidence: [
        "A run has Copilot's name, but the token cannot read Actions runs to show that it is Copilot's.",
      ],
    },
];

function timeOf(run: CheckRun): number {
  return run.startedAt ?? run.completedAt ?? 0;
}

/** A review lags its run. */
function awaitingReview(run: CheckRun, now: number, settle: number): Progress | false {
  const until = (run.completedAt ?? timeOf(run)) + settle;
  const evidence = [`Review run ${run.id} passed, and its review may still follow.`];
  return now < until && { state: 'running', until, evidence };
}

export function decidingReview(facts: Facts): Review | undefined {
  const opening = new Set(facts.threads.map(({ comments: [first] }) => first.reviewId));
  const replying = new Set(
    facts.threads.flatMap(({ comments }) => comments.slice(1).map(({ reviewId }) => reviewId)),
  );
  // GitHub wraps a reply in an empty review, which is no verdict.
  const carriesReply = ({ id, body }: Review): boolean =>
    body.trim() === '' && replying.has(id) && !opening.has(id);
  return account
    .reviews(facts)
    .findLast((review) => review.commit === facts.pull.head && !carriesReply(review));
}

export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const runs = facts.checkRuns.filter((run) => originOf(run, facts) !== 'other');
  const seen: Seen = {
    isRequested: facts.reviewRequests.some(account.isAuthor),
    runs,
    run: runs
      .filter((run) => originOf(run, facts) === 'genuine' || !hasPassed(run))
      .sort((a, b) => timeOf(a) - timeOf(b) || a.id - b.id)
      .at(-1),
    review: decidingReview(facts),
    now: facts.readAt,
    settle,
  };
  for (const rule of RULES) {
    const verdict = rule(seen);
    if (verdict) return verdict;
  }
  return { state: 'not_started', evidence: ['The head has no review and no review run.'] };
}
