import { expect, test } from '@jest/globals';
import { MOST_POLLED_BY_REST } from '../../dist/core/watcher/pace.js';
import { useWorld } from '../support/use-world.js';
import { eventually } from '../support/waiting.js';
import { overfill } from '../support/workflows.js';

const world = await useWorld({ reviewers: [], wait: { poll: '1s' } });

const watcherOf = (repo) => world.workflowOf(repo, 'watcher');
const isReadOf = (pull) => (request) =>
  request.fields.includes('viewer') &&
  request.body.variables?.repo === pull.repo.name &&
  request.body.variables.number === pull.number;
const readsOf = (pull) => world.github.requestsTo(isReadOf(pull)).length;
const isRestPollOf = (pull) => (request) =>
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
  const polls = () => world.github.requestsTo(isRestPollOf(pulls[0])).length;
  for (let reads; reads !== total();) {
    reads = total();
    const before = polls();
    await eventually(polls, (count) => count >= before + 3);
  }
}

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

  await (await world.workflowOf(other.pull)).terminate();
  await (await watcherOf(repo)).result();
});

test("a change between the run's read and the first poll is not lost", async () => {
  const repo = world.createRepo();
  const pull = repo.openPull();
  pull.checkRun({ name: 'test', app: 'ci' });
  // Nothing but the first nudge can tell: a scan does not see a review's body, and no later poll differs.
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

test('runs beyond those polled by REST are watched in one query', async () => {
  const repo = world.createRepo();
  const runs = [];
  // The watcher rests until the last, impatient run sets the pace.
  while (runs.length < MOST_POLLED_BY_REST) runs.push(await waiting(repo, { poll: '1h' }));
  runs.push(await waiting(repo));
  const [poll] = await eventually(
    () => world.github.requestsTo('Glance'),
    (all) => all.length > 0,
  );
  const batched = runs[Number(/number: (\d+)/.exec(poll.body.query)[1]) - 1];
  await untilQuiet(runs.find((run) => run !== batched).pull, batched.pull);
  batched.pass();
  await world.statusWhen(batched.pull, 'green');
  expect(world.github.requestsTo(isRestPollOf(batched.pull))).toEqual([]);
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
  const watcher = await watcherOf(repo);
  for (const junk of [null, 'junk', { number: 1 }, { number: 2, poll: -1 }])
    await watcher.signal('enlist', junk);
  const next = await overfill(watcher);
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
