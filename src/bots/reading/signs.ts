import type { CheckRun, Facts, Review } from '../../core/facts.js';
import type { Obstacle, Occurrence, Progress } from '../../core/review-bot.js';
import type { Account } from './account.js';

/** One thing that a bot did about the head, and the state that it alone would mean. */
export interface Sign {
  at: number;
  progress: Progress;
  /** Work that is still under way, unlike a reaction, which may have been left behind. */
  isLive?: boolean;
  /** For a run or status, which says little: a notice posted since then tells the same story better. */
  explainedSince?: number;
}

/** How far apart a bot may post a notice and report the same event on the commit. */
export const SAME_EVENT = 60_000;

/** Of signs with the same time, the later in this list decides. */
const CAUTION: Progress['state'][] = [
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

export function unclear(at: number, evidence: string): Sign {
  return { at, progress: { state: 'inconclusive', evidence: [evidence] } };
}

export function working(at: number, evidence: string): Sign {
  return { at, isLive: true, progress: { state: 'running', evidence: [evidence] } };
}

export function unavailable(
  at: number,
  evidence: string,
  cause: { occurrence: Occurrence; obstacle: Obstacle; retryAt?: number },
): Sign {
  return { at, progress: { state: 'unavailable', evidence: [evidence], ...cause } };
}

/** Reviews lag the report that they are done. Running for `settle` after `at`, and `after` from then on. */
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

/** For a review of the head that is known to be a verdict. */
export function reviewSign({ id, state, submittedAt }: Review, facts: Facts): Sign {
  const at = submittedAt ?? facts.readAt;
  if (state === 'PENDING') return working(at, `Review ${id} is not submitted yet.`);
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
  return unclear(
    submittedAt ?? facts.readAt,
    `Review ${id} of the head is in a form that togreen does not know.`,
  );
}

/** 👀 since the push, on the pull request or on a comment. */
export function eyesSigns(account: Account, facts: Facts): Sign[] {
  return [...facts.reactions, ...facts.comments.flatMap(({ reactions }) => reactions)]
    .filter(({ login, content }) => content === 'eyes' && account.hasLogin(login))
    .filter(({ createdAt }) => createdAt >= facts.pull.pushedAt)
    .map(({ createdAt }) => ({
      at: createdAt,
      progress: { state: 'running', evidence: ['It reacted with 👀.'] },
    }));
}

/** Ids grow, and unlike times they are never missing. */
export function newestRun(facts: Facts, ownsRun: (run: CheckRun) => boolean): CheckRun | undefined {
  return facts.checkRuns
    .filter(ownsRun)
    .sort((a, b) => a.id - b.id)
    .at(-1);
}

/** The unfinished runs, or else what `read` makes of the newest. */
export function runSigns(
  facts: Facts,
  ownsRun: (run: CheckRun) => boolean,
  read: (run: CheckRun, at: number) => Sign[],
): Sign[] {
  const unfinished = facts.checkRuns.filter((run) => ownsRun(run) && run.status !== 'completed');
  if (unfinished.length > 0) {
    return unfinished.map((run) => working(run.startedAt ?? facts.readAt, `Run ${run.id} is ${run.status}.`));
  }
  const run = newestRun(facts, ownsRun);
  return run ? read(run, run.completedAt ?? run.startedAt ?? facts.pull.pushedAt) : [];
}

/** What a finished run means when its text shows no review. */
export function unreviewedRun(run: CheckRun, at: number, obstacle?: Obstacle): Sign {
  const { id, conclusion, output } = run;
  const title = output.title === '' ? '' : ` (${output.title.slice(0, 200)})`;
  const evidence = `Run ${id} concluded ${conclusion ?? 'nothing'}${title}, and shows no review.`;
  const occurrence = `run:${id}@${at}`;
  const explainedSince = (run.startedAt ?? at) - SAME_EVENT;
  if (obstacle !== undefined || conclusion === 'skipped') {
    return { ...unavailable(at, evidence, { occurrence, obstacle: obstacle ?? 'skipped' }), explainedSince };
  }
  if (conclusion === 'success' || conclusion === 'neutral')
    return { ...unclear(at, evidence), explainedSince };
  return { at, explainedSince, progress: { state: 'failed', occurrence, evidence: [evidence] } };
}

const isLanded = ({ progress }: Sign): boolean => progress.state === 'landed';

/** Declining to review again, or saying something unknown, does not undo a review. */
function yieldsToReview({ progress }: Sign): boolean {
  return (
    progress.state === 'inconclusive' || (progress.state === 'unavailable' && progress.obstacle === 'skipped')
  );
}

function caution({ isLive, progress }: Sign): number {
  return isLive ? CAUTION.length : CAUTION.indexOf(progress.state);
}

/** The newest sign decides, except that nothing has landed while work is under way. */
export function weigh(signs: Sign[]): Progress {
  const ordered = signs.toSorted((a, b) => b.at - a.at || caution(b) - caution(a));
  const notice = ordered.find(
    (sign) => sign.progress.state === 'unavailable' && sign.explainedSince === undefined,
  );
  let candidates = ordered.filter((sign) => !notice || notice.at < (sign.explainedSince ?? Infinity));
  if (candidates.some(({ isLive }) => isLive)) candidates = candidates.filter((sign) => !isLanded(sign));
  if (candidates.some(isLanded)) candidates = candidates.filter((sign) => !yieldsToReview(sign));

  const [deciding] = candidates;
  if (deciding === undefined)
    return { state: 'not_started', evidence: ['Nothing shows a review of the head.'] };
  const evidence = new Set([deciding, ...ordered].flatMap(({ progress }) => progress.evidence));
  return { ...deciding.progress, evidence: [...evidence] };
}
