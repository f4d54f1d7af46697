import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { MOST_WATCHED_CLOSELY } from '../../dist/core/watcher/pace.js';
import { connectTemporal } from '../../dist/service/connect.js';
import { eventually, startWorld } from '../support/world.js';

let world, temporal;
beforeAll(async () => {
  world = await startWorld({ reviewers: [] });
  temporal = await connectTemporal(world.env, { start: true, worker: true });
});
afterEach(() => world.cancelRuns());
afterAll(async () => {
  await temporal.close();
  await world.close();
});

const watcherOf = (repo) =>
  temporal.client.workflow.getHandle(`togreen/${new URL(world.github.url).host}/${repo.fullName}/watcher`);
const isReadOf = (pull) => (request) =>
  request.fields.includes('viewer') &&
  request.body.variables?.repo === pull.repo.name &&
  request.body.variables.number === pull.number;
const readsOf = (pull) => world.github.requestsTo(isReadOf(pull)).length;
const isGlanceAt = (pull) => (request) =>
  request.path.includes(`/${pull.repo.name}/issues/${pull.number}/reactions`);

/** A run that waits for one check. */
async function waiting(repo, wait = {}) {
  const pull = repo.openPull();
  const check = pull.checkRun({ name: 'test', app: 'ci' });
  await world.togreen.drive(pull.url, { settings: { wait } });
  return { pull, pass: () => check.update({ conclusion: 'success' }) };
}

/** Until three rounds in a row have passed without a full read of any of them. */
async function untilQuiet(...pulls) {
  const total = () => pulls.map(readsOf).join();
  const glances = () => world.github.requestsTo(isGlanceAt(pulls[0])).length;
  for (let reads; reads !== total();) {
    reads = total();
    const before = glances();
    await eventually(glances, (count) => count >= before + 3);
  }
}

const untilWatcher = (repo, status) =>
  eventually(
    async () => (await watcherOf(repo).describe()).status.name,
    (name) => name === status,
  );

test('only the run concerned is woken, and the watcher ends with its last run', async () => {
  const repo = world.createRepo();
  const [one, other] = [await waiting(repo), await waiting(repo)];
  one.pull.review({ login: 'ines', comments: [{ path: 'change-1.txt', line: 1, body: 'Why?' }] });
  await untilQuiet(one.pull, other.pull);
  const [reads, otherReads] = [readsOf(one.pull), readsOf(other.pull)];

  one.pull.threads[0].resolve('ines');
  await eventually(() => readsOf(one.pull) > reads);
  one.pull.close();
  await world.statusWhen(one.pull, 'closed');
  expect(readsOf(other.pull)).toBe(otherReads);

  await temporal.client.workflow.getHandle(watcherOf(repo).workflowId.replace(/watcher$/, '2')).terminate();
  await untilWatcher(repo, 'COMPLETED');
});

test("a change between the run's read and the first glance is not lost", async () => {
  const repo = world.createRepo();
  const pull = repo.openPull();
  pull.checkRun({ name: 'test', app: 'ci' });
  // Nothing but the first nudge can tell: a sweep does not see a review's body, and no later glance differs.
  let reads = Infinity;
  world.github.intercept(
    ({ path }) => path.includes(`/${repo.name}/pulls/1/reviews`),
    () => {
      pull.review({ login: 'ines', body: 'Fine.' });
      reads = readsOf(pull);
    },
  );
  await world.togreen.drive(pull.url);
  expect(await eventually(() => readsOf(pull) > reads)).toBe(true);
});

test('runs beyond the close group are watched in one query', async () => {
  const repo = world.createRepo();
  const runs = [];
  // The watcher rests until the last, impatient run sets the pace.
  while (runs.length < MOST_WATCHED_CLOSELY) runs.push(await waiting(repo, { poll: '1h' }));
  runs.push(await waiting(repo));
  const [glance] = await eventually(
    () => world.github.requestsTo('Glance'),
    (all) => all.length > 0,
  );
  const far = runs[Number(/number: (\d+)/.exec(glance.body.query)[1]) - 1];
  await untilQuiet(runs.find((run) => run !== far).pull, far.pull);
  far.pass();
  await world.statusWhen(far.pull, 'green');
  expect(world.github.requestsTo(isGlanceAt(far.pull))).toEqual([]);
});

test('a watcher that cannot look has its runs read for themselves', async () => {
  const repo = world.createRepo();
  const withdraw = world.github.fail(`/${repo.name}/branches/`, { status: 502, times: Infinity });
  const { pull, pass } = await waiting(repo);
  await eventually(() => readsOf(pull) > 4);
  pass();
  expect(await world.statusWhen(pull, 'green')).toMatchObject({ head: pull.head });
  withdraw();
});

test('it keeps its runs through continue-as-new, bad signals and a cancellation', async () => {
  const repo = world.createRepo();
  const { pull, pass } = await waiting(repo);
  await untilQuiet(pull);
  const watcher = watcherOf(repo);
  const { runId } = await watcher.describe();
  const junk = [null, 'junk', { number: 1 }, { number: 2, poll: -1 }];
  await Promise.all(Array.from({ length: 500 }, (_, index) => watcher.signal('enlist', junk[index % 4])));
  const next = await eventually(
    () => watcher.describe(),
    (found) => found.runId !== runId,
  );
  const reads = readsOf(pull);
  pull.addLabels('urgent');
  await eventually(() => readsOf(pull) > reads);

  await watcher.cancel();
  await eventually(
    () => watcher.describe(),
    ({ raw }) => raw.workflowExecutionInfo.firstRunId !== next.raw.workflowExecutionInfo.firstRunId,
  );
  pass();
  expect(await world.statusWhen(pull, 'green')).toMatchObject({ head: pull.head });
});
