import type { CheckRun, CommitStatus, Facts, WorkflowRun } from '../facts.js';

/** The context of the commit status that `status: true` publishes. */
export const OWN_STATUS = 'togreen';

export interface Check {
  /** Differs for each attempt. */
  key: string;
  name: string;
  state: 'passed' | 'failed' | 'pending' | 'missing' | 'awaiting_approval';
  conclusion: string | null;
  isRequired: boolean;
  url: string | null;
  checkRunId: number | null;
  /** The Actions run that it belongs to. */
  run: { id: number; attempt: number } | null;
}

export type CheckFacts = Pick<Facts, 'checkRuns' | 'statuses' | 'workflowRuns'>;

/** Tells which runs and statuses are a reviewer's, and so not CI. */
export interface Reviewers {
  ownRun(run: CheckRun): boolean;
  ownStatus(status: CommitStatus): boolean;
}

const PASSING = ['success', 'neutral', 'skipped'];
/** Tells Copilot's run, before it has a check run, from GitHub's other `dynamic` ones, such as CodeQL's. */
const COPILOTS_RUN = /\bcopilot\b/i;

/** The newest attempt of each check, the workflow runs that have not said all yet, and what is required but absent. */
export function readChecks(facts: CheckFacts, required: string[], reviewers: Reviewers): Check[] {
  const runOfSuite = new Map(facts.workflowRuns.map((run) => [run.suiteId, run]));
  const runOf = ({ suiteId }: CheckRun): WorkflowRun | undefined =>
    suiteId === null ? undefined : runOfSuite.get(suiteId);
  const currentRuns = new Set(newest(facts.workflowRuns, (run) => `${run.workflowId} ${run.event}`));
  const isCurrent = (check: CheckRun): boolean => {
    const run = runOf(check);
    return run === undefined || currentRuns.has(run);
  };

  const reviewersChecks = new Set(facts.checkRuns.filter((check) => reviewers.ownRun(check)));
  const reviewersRuns = new Set([...reviewersChecks].map(runOf));
  const isReviewers = (run: WorkflowRun | undefined): boolean =>
    run?.event === 'dynamic' && (reviewersRuns.has(run) || COPILOTS_RUN.test(run.name));

  const requiredNames = new Set(required);
  const ci = facts.checkRuns
    .filter((check) => isCurrent(check) && !reviewersChecks.has(check))
    .filter((check) => requiredNames.has(check.name) || !isReviewers(runOf(check)));
  // Two workflows may each have a job of one name, so the name alone never collapses checks.
  const jobs = newest(ci, (check) => JSON.stringify([check.app, runOf(check)?.id, check.name])).map((check) =>
    fromCheckRun(check, runOf(check)),
  );
  const runs = [...currentRuns].filter((run) => !isReviewers(run)).map(fromWorkflowRun);
  const statuses = facts.statuses.filter((status) => !reviewers.ownStatus(status)).map(fromStatus);

  // A replaced job's failure is ignored, so it cannot stand for a required check that its successor lacks.
  const reported = new Set([
    ...facts.checkRuns
      .filter((check) => isCurrent(check) || stateOf(check) === 'passed')
      .map(({ name }) => name),
    ...facts.statuses.map(({ context }) => context),
  ]);
  const missing = required.filter((name) => !reported.has(name)).map(missingCheck);
  return [...jobs, ...unexplained(runs, jobs), ...statuses, ...missing].map((check) => ({
    ...check,
    isRequired: requiredNames.has(check.name),
  }));
}

/** The workflow runs that have not passed, and have no job that says the same. */
function unexplained(runs: Check[], jobs: Check[]): Check[] {
  const story = ({ run, state }: Check): string => `${run?.id} ${state}`;
  const told = new Set(jobs.map(story));
  return runs.filter((run) => run.state !== 'passed' && !told.has(story(run)));
}

function newest<Item extends { id: number }>(items: Item[], groupOf: (item: Item) => string): Item[] {
  const byGroup = new Map(
    items.toSorted((one, other) => one.id - other.id).map((item) => [groupOf(item), item]),
  );
  return [...byGroup.values()];
}

function stateOf({ status, conclusion }: CheckRun | WorkflowRun): Check['state'] {
  if (status === 'waiting' || status === 'action_required') return 'awaiting_approval';
  if (status !== 'completed') return 'pending';
  if (conclusion === 'action_required') return 'awaiting_approval';
  return PASSING.includes(conclusion ?? '') ? 'passed' : 'failed';
}

const PLAIN = { conclusion: null, isRequired: false, url: null, checkRunId: null, run: null };

function fromCheckRun(check: CheckRun, run: WorkflowRun | undefined): Check {
  const { id, name, conclusion, url } = check;
  const attempt = run ? { id: run.id, attempt: run.attempt } : null;
  return {
    ...PLAIN,
    key: `check ${id}`,
    name,
    state: stateOf(check),
    conclusion,
    url,
    checkRunId: id,
    run: attempt,
  };
}

function fromWorkflowRun(run: WorkflowRun): Check {
  const { id, attempt, name, conclusion, url } = run;
  return {
    ...PLAIN,
    key: `run ${id} ${attempt}`,
    name,
    state: stateOf(run),
    conclusion,
    url,
    run: { id, attempt },
  };
}

function fromStatus({ context, state, updatedAt, url }: CommitStatus): Check {
  const outcome = state === 'success' ? 'passed' : state === 'pending' ? 'pending' : 'failed';
  return {
    ...PLAIN,
    key: `status ${context} ${updatedAt}`,
    name: context,
    state: outcome,
    conclusion: state,
    url,
  };
}

function missingCheck(name: string): Check {
  return { ...PLAIN, key: `required ${name}`, name, state: 'missing' };
}
