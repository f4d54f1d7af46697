import { checkRun, workflowRun } from '../support/facts.js';
import { type Commit, hasConflict, type State } from './state.js';
import type { World } from './world.js';

/** Each is a workflow with one job of its name. `test` is the slow one, and fails on a broken commit. */
export const JOBS = ['lint', 'test'];

type Run = State['workflowRuns'][number];

export function startCi(world: World, commit: Commit): void {
  if (!world.scenario.hasCi || hasConflict(world.state, commit)) return;
  world.soon(1, 20, () => JOBS.forEach((name) => attempt(world, commit, newRun(world, commit, name))));
}

export function rerun(world: World, run: Run): void {
  attempt(world, world.commitOf(run.sha), { ...run, attempt: run.attempt + 1 });
}

function newRun(world: World, { sha }: Commit, name: string): Run {
  const id = world.id();
  return { ...workflowRun({ id, suiteId: id, name, workflowId: JOBS.indexOf(name) }), sha };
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
    const conclusion = world.fault() ? 'cancelled' : isReal ? 'failure' : 'success';
    world.log(`CI: ${name} on ${sha.slice(0, 7)}: ${conclusion}`);
    world.putRun('checkRuns', { ...job, status: 'completed', conclusion });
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
