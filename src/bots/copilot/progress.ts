import type { CheckRun, Facts, Review } from '../../core/pull/facts.js';
import type { Obstacle, Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { account, hasPassed, originOf } from './identity.js';

/** What Copilot has done about the head so far. */
interface HeadActivity {
  isRequested: boolean;
  /** Copilot's check runs, including those whose origin the token cannot verify. */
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

/** These rules work out Copilot's progress. The first one that applies decides. */
const RULES: ((activity: HeadActivity) => Progress | false | undefined)[] = [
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

  // After a rerun, a review that is older than the newest check run belongs to an earlier one, and a new review may
  // follow.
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

  ({ run, review }) =>
    run &&
    !hasPassed(run) && {
      state: 'failed',
      occurrence: `run:${run.id}`,
      evidence: [
        `Review run ${run.id} concluded ${run.conclusion ?? 'nothing'}${review ? `, so its review ${review.id} may be incomplete` : ''}.`,
      ],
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

/** A review appears some time after its check run ends, so Copilot counts as running for `settle` longer. */
function awaitingReview(run: CheckRun, now: number, settle: number): Progress | false {
  const until = (run.completedAt ?? timeOf(run)) + settle;
  const evidence = [`Review run ${run.id} passed, and its review may still follow.`];
  return now < until && { state: 'running', until, evidence };
}

/** Returns Copilot's newest real review of the head. */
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
  const activity: HeadActivity = {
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
    const verdict = rule(activity);
    if (verdict) return verdict;
  }
  return { state: 'not_started', evidence: ['The head has no review and no review run.'] };
}
