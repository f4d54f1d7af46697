import type { ExpectedCi } from '../../src/core/pull/ci/expected.js';
import { parseWorkflow } from '../../src/core/pull/ci/workflow-file.js';
import type { Facts } from '../../src/core/pull/facts.js';
import { checkRun, workflowRun } from '../support/facts.js';
import { type Commit, hasConflict, type State } from './state.js';
import type { World } from './world.js';

/** Each is a workflow with one job of its name. `test` is the slow one, and fails on a broken commit. */
export const JOBS = ['lint', 'test'];

const pathOf = (name: string) => `.github/workflows/${name}.yml`;
const CONDITIONS = {
  lint: "github.event.action != 'labeled'",
  test: '"!contains(github.event.pull_request.labels.*.name, \'docs\')"',
};
const WORKFLOWS = Object.entries(CONDITIONS).map(([name, condition]) =>
  parseWorkflow(pathOf(name), `name: ${name}\non: pull_request\njobs:\n  ${name}:\n    if: ${condition}`),
);

/** How a job can end without judging the code, and what it then says. */
const MISHAPS = [
  ['cancelled', ''],
  ['cancelled', ''],
  ['cancelled', 'The job has exceeded the maximum execution time of 6h0m0s'],
  ['failure', 'The job was not started because your account is locked due to a billing issue.'],
  ['failure', 'FAIL clock.test.ts'],
];

type Run = State['workflowRuns'][number];

export function expectedCi({ scenario }: World, { workflowRuns }: Facts): ExpectedCi {
  const workflows = scenario.hasCi ? WORKFLOWS : [];
  const started = workflowRuns.filter(({ event }) => event === 'pull_request').map(({ path }) => path);
  const notStarted = workflows.filter(({ path }) => !started.includes(path));
  return { outlook: scenario.hasCi ? 'expected' : 'unknown', workflows, notStarted, ranEarlier: [] };
}

export function startCi(world: World, commit: Commit): void {
  if (!world.scenario.hasCi || hasConflict(world.state, commit)) return;
  for (const name of JOBS) {
    const start = () => attempt(world, commit, newRun(world, commit, name));
    if (world.fault(0.2)) world.log(`CI: ${name} on ${commit.sha.slice(0, 7)} never starts`);
    else world.soon(1, world.fault() ? 200 : 20, start);
  }
  if (world.scenario.settings.ignoreChecks.length > 0) {
    const state = world.random.pick(['failure', 'pending'] as const);
    world.setStatus(commit.sha, { context: 'coverage/patch', state, description: '', creator: null });
  }
}

export function rerun(world: World, run: Run): void {
  attempt(world, world.commitOf(run.sha), { ...run, attempt: run.attempt + 1 });
}

/** Adds a finished workflow run that says nothing about the code, whatever its conclusion. */
export function addIdleRun(world: World, event: string, conclusion: string): void {
  const { head } = world.state;
  // A label that keeps `test` from ever starting is a person's own waiver.
  const names = world.state.jobs[`test ${head.sha}`] ? JOBS : ['lint'];
  const run = { ...newRun(world, head, world.random.pick(names)), event, conclusion };
  world.putRun('workflowRuns', run);
  const job = checkRun({ id: world.id(), name: run.name, suiteId: run.suiteId, conclusion });
  if (conclusion !== 'action_required') world.putRun('checkRuns', { ...job, sha: head.sha });
}

function newRun(world: World, { sha }: Commit, name: string): Run {
  const id = world.id();
  return {
    ...workflowRun({ id, suiteId: id, name, path: pathOf(name), workflowId: JOBS.indexOf(name) }),
    sha,
  };
}

function attempt(world: World, commit: Commit, run: Run): void {
  const { sha, name, suiteId } = run;
  const setTruth = (truth: State['jobs'][string]) =>
    world.change({ jobs: { ...world.state.jobs, [`${name} ${sha}`]: truth } });
  setTruth('running');
  world.putRun('workflowRuns', { ...run, status: 'queued', conclusion: null });

  const job = { ...checkRun({ id: world.id(), name, suiteId, status: 'in_progress' }), sha };
  const finish = () => {
    const isReal = name === 'test' && commit.isBroken;
    const honest = isReal ? ['failure', 'FAIL stock.test.ts'] : ['success', ''];
    const [conclusion, text] = world.fault() ? world.random.pick(MISHAPS) : honest;
    world.log(`CI: ${name} on ${sha.slice(0, 7)}: ${conclusion} ${text}`);
    world.putRun('checkRuns', { ...job, status: 'completed', conclusion, output: { ...job.output, text } });
    world.putRun('workflowRuns', { ...run, status: 'completed', conclusion });
    setTruth(conclusion === 'success' ? 'passed' : 'failed');
    if (conclusion === 'cancelled' && world.random.chance(0.3))
      attempt(world, commit, newRun(world, commit, name));
  };
  // The slow workflow can be without a job until the quick one has long passed.
  world.soon(0, name === 'test' ? 50 : 1, () => {
    world.putRun('checkRuns', job);
    if (world.fault(0.1)) world.log(`CI: ${name} on ${sha.slice(0, 7)} hangs`);
    else world.soon(5, name === 'test' ? 70 : 15, finish);
  });
}
