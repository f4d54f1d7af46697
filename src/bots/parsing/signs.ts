import type { CheckRun, Facts, Review } from '../../core/pull/facts.js';
import type { Obstacle, Occurrence, Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Account } from './account.js';

/**
 * One thing that a bot did about the head, such as a review, a check run or a reaction, and the progress that it
 * would mean by itself. `progressFrom` picks the sign that decides.
 */
export interface Sign {
  at: number;
  progress: Progress;
  /** The bot is surely still working. A 👀 reaction does not prove that, since it may have been left behind. */
  isUnderWay?: boolean;
  /** A check run or status gives little detail, so this sign is dropped if the bot posted a notice since this time. */
  yieldsToNoticeSince?: number;
}

/** A notice and a check run or status that are this close in time are taken to report the same event. */
export const SAME_EVENT_MS = 60_000;

/** Of signs with the same time, the later in this list decides. */
const TIE_BREAK_ORDER: Progress['state'][] = [
  'landed',
  'inconclusive',
  'running',
  'dismissed',
  'failed',
  'unavailable',
];

export function landed(at: number, evidence: string): Sign {
  return { at, progress: { state: 'landed', evidence: [evidence] } };
}

export function inconclusive(at: number, evidence: string): Sign {
  return { at, progress: { state: 'inconclusive', evidence: [evidence] } };
}

export function running(at: number, evidence: string): Sign {
  return { at, isUnderWay: true, progress: { state: 'running', evidence: [evidence] } };
}

export function unavailable(
  at: number,
  evidence: string,
  cause: { occurrence: Occurrence; obstacle: Obstacle; retryAt?: number },
): Sign {
  return { at, progress: { state: 'unavailable', evidence: [evidence], ...cause } };
}

/**
 * A review can appear after the bot says that it is done. So the bot counts as running for `settle` milliseconds
 * from `at`, and the signs in `after` apply from then on.
 */
export function settling(at: number, facts: Facts, settle: number, after: Sign[]): Sign[] {
  const until = at + settle;
  if (facts.readAt >= until) return after;
  return [
    {
      at,
      progress: { state: 'running', until, evidence: ['It has finished, and its review may still follow.'] },
    },
  ];
}

/** Returns the sign for a review of the head that the caller knows to be a real review, not a notice or a reply. */
export function reviewSign({ id, state, submittedAt }: Review, facts: Facts): Sign {
  const at = submittedAt ?? facts.readAt;
  if (state === 'PENDING') return running(at, `Review ${id} is not submitted yet.`);
  if (state !== 'DISMISSED') return landed(at, `Review ${id} is of the head.`);
  return {
    at,
    progress: {
      state: 'dismissed',
      occurrence: `review:${id}`,
      evidence: [`Review ${id} of the head was dismissed.`],
    },
  };
}

export function unknownReview({ id, submittedAt }: Review, facts: Facts): Sign {
  return inconclusive(
    submittedAt ?? facts.readAt,
    `Review ${id} of the head is in a form that togreen does not know.`,
  );
}

/** Returns a sign for each 👀 that the bot has left since the push, on the pull request or on a comment. */
export function eyesSigns(account: Account, facts: Facts): Sign[] {
  return [...facts.reactions, ...facts.comments.flatMap(({ reactions }) => reactions)]
    .filter(({ login, content }) => content === 'eyes' && account.hasLogin(login))
    .filter(({ createdAt }) => createdAt >= facts.pull.pushedAt)
    .map(({ createdAt }) => ({
      at: createdAt,
      progress: { state: 'running', evidence: ['It reacted with 👀.'] },
    }));
}

/** Check runs are ordered by id, because ids only grow and times can be missing. */
export function newestRun(facts: Facts, ownsRun: (run: CheckRun) => boolean): CheckRun | undefined {
  return facts.checkRuns
    .filter(ownsRun)
    .sort((a, b) => a.id - b.id)
    .at(-1);
}

/**
 * Returns a sign for each of the bot's unfinished check runs or, if there are none, what `read` makes of the
 * newest.
 */
export function runSigns(
  facts: Facts,
  ownsRun: (run: CheckRun) => boolean,
  read: (run: CheckRun, at: number) => Sign[],
): Sign[] {
  const unfinished = facts.checkRuns.filter((run) => ownsRun(run) && run.status !== 'completed');
  if (unfinished.length > 0) {
    return unfinished.map((run) => running(run.startedAt ?? facts.readAt, `Run ${run.id} is ${run.status}.`));
  }
  const run = newestRun(facts, ownsRun);
  return run ? read(run, run.completedAt ?? run.startedAt ?? facts.pull.pushedAt) : [];
}

/** Returns the sign for a finished check run whose text shows no review. */
export function unreviewedRun(run: CheckRun, at: number, obstacle?: Obstacle): Sign {
  const { id, conclusion, output } = run;
  const title = output.title === '' ? '' : ` (${output.title.slice(0, 200)})`;
  const evidence = `Run ${id} concluded ${conclusion ?? 'nothing'}${title}, and shows no review.`;
  const occurrence = `run:${id}@${at}`;
  const yieldsToNoticeSince = (run.startedAt ?? at) - SAME_EVENT_MS;
  if (obstacle !== undefined || conclusion === 'skipped') {
    return {
      ...unavailable(at, evidence, { occurrence, obstacle: obstacle ?? 'skipped' }),
      yieldsToNoticeSince,
    };
  }
  if (conclusion === 'success' || conclusion === 'neutral')
    return { ...inconclusive(at, evidence), yieldsToNoticeSince };
  return { at, yieldsToNoticeSince, progress: { state: 'failed', occurrence, evidence: [evidence] } };
}

const isLanded = ({ progress }: Sign): boolean => progress.state === 'landed';

/** Declining to review again, or saying something unknown, does not undo a review. */
function yieldsToReview({ progress }: Sign): boolean {
  return (
    progress.state === 'inconclusive' || (progress.state === 'unavailable' && progress.obstacle === 'skipped')
  );
}

function tieBreakRank({ isUnderWay, progress }: Sign): number {
  return isUnderWay ? TIE_BREAK_ORDER.length : TIE_BREAK_ORDER.indexOf(progress.state);
}

/** The newest sign decides, except that nothing has landed while work is under way. */
export function progressFrom(signs: Sign[]): Progress {
  const ordered = signs.toSorted((a, b) => b.at - a.at || tieBreakRank(b) - tieBreakRank(a));
  const notice = ordered.find(
    (sign) => sign.progress.state === 'unavailable' && sign.yieldsToNoticeSince === undefined,
  );
  let candidates = ordered.filter((sign) => !notice || notice.at < (sign.yieldsToNoticeSince ?? Infinity));
  if (candidates.some(({ isUnderWay }) => isUnderWay))
    candidates = candidates.filter((sign) => !isLanded(sign));
  if (candidates.some(isLanded)) candidates = candidates.filter((sign) => !yieldsToReview(sign));

  const [deciding] = candidates;
  if (deciding === undefined)
    return { state: 'not_started', evidence: ['Nothing shows a review of the head.'] };
  const evidence = new Set([deciding, ...ordered].flatMap(({ progress }) => progress.evidence));
  return { ...deciding.progress, evidence: [...evidence] };
}
