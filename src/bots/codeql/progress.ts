import { groupBy } from '../../core/group-by.js';
import type { CheckRun, Facts } from '../../core/pull/facts.js';
import type { Progress } from '../../core/pull/reviewers/review-bot.js';
import type { Waits } from '../../core/settings.js';
import { obstacleInCheck } from '../parsing/check-text.js';
import { countIn } from '../parsing/remarks.js';
import {
  inconclusive,
  landed,
  progressFrom,
  running,
  runSigns,
  settling,
  unreviewedRun,
  type Sign,
} from '../parsing/signs.js';
import { account, isAnalysisJob, isCodeQualityRun, isResultsRun } from './identity.js';

const NO_ALERTS = /^No new (?:or fixed )?alerts/;
const ALERTS = /^(\d{1,9}) new alerts?/;

/** The check fails for severe alerts and passes for mild ones, so its title decides. */
function resultSigns(run: CheckRun, at: number, facts: Facts): Sign[] {
  const { title } = run.output;
  const alerts = countIn(title, ALERTS);
  if (alerts === 0 && !NO_ALERTS.test(title)) return [unreviewedRun(run, at, obstacleInCheck(title))];
  const threads = account.threads(facts).length;
  return threads < alerts
    ? [
        inconclusive(
          at,
          `Run ${run.id} counts more new alerts (${alerts}) than there are threads (${threads}).`,
        ),
      ]
    : [landed(at, `Run ${run.id} gives the alerts of the head.`)];
}

/** Code Quality is not known to report its results in a check run, so the end of its jobs counts as its review. */
function codeQualitySigns(facts: Facts, settle: number): Sign[] {
  const run = facts.workflowRuns.findLast(isCodeQualityRun);
  if (run === undefined) return [];
  const name = `Code Quality's workflow run ${run.id}`;
  if (run.status !== 'completed') return [running(facts.readAt, `${name} is ${run.status}.`)];
  const ends = facts.checkRuns
    .filter(({ suiteId, conclusion }) => suiteId === run.suiteId && conclusion === 'success')
    .flatMap(({ completedAt }) => completedAt ?? []);
  const at = Math.max(facts.pull.pushedAt, ...ends);
  if (run.conclusion !== 'success' || ends.length === 0)
    return [inconclusive(at, `${name} concluded ${run.conclusion ?? 'nothing'}, and shows no analysis.`)];
  return settling(at, facts, settle, [landed(at, `${name} has passed.`)]);
}

/** Returns a sign for each language whose newest job is unfinished or did not pass. */
function unfinishedAnalyses(facts: Facts): Sign[] {
  const attempts = groupBy(facts.checkRuns.filter(isAnalysisJob), (job) => `${job.suiteId} ${job.name}`);
  return [...attempts.values()].flatMap((checkRuns) =>
    runSigns({ ...facts, checkRuns }, isAnalysisJob, (job, at) =>
      job.conclusion === 'success' || job.conclusion === 'skipped' ? [] : [unreviewedRun(job, at)],
    ),
  );
}

/** Each language and each of the two products reports by itself, so the review has landed only when all have. */
export function progress(facts: Facts, { settle }: Pick<Waits, 'settle'>): Progress {
  const analyses = unfinishedAnalyses(facts);
  if (analyses.length > 0) return progressFrom(analyses);
  const signs = [
    ...runSigns(facts, isResultsRun, (run, at) => resultSigns(run, at, facts)),
    ...codeQualitySigns(facts, settle),
  ];
  const doubts = signs.filter((sign) => sign.progress.state !== 'landed');
  return progressFrom(doubts.length > 0 ? doubts : signs);
}
