import { beforeAll, describe, expect, jest, test } from '@jest/globals';
import { GLANCE_SIZE, SWEEP_SIZE } from '../../src/core/watcher/pace.js';
import { differs } from '../../src/core/watcher/sign.js';
import { readFacts } from '../../src/github/facts.js';
import { glanceClosely } from '../../src/github/watch/close.js';
import { glanceFromAfar } from '../../src/github/watch/far.js';
import { glanceAtMembers } from '../../src/github/watch/members.js';
import { expectedSweep, sweepPulls } from '../../src/github/watch/sweep.js';
import { useStandIn } from '../github/stand-in.js';

const github = useStandIn();
// Nothing here is fresh by the client's clock, so only a change moves a sign.
beforeAll(() => github.server.advanceClock(-3_600_000));

const charged = () => github.requests.reduce((sum, { charge }) => sum + charge, 0);
const inline = { path: 'a.txt', line: 1, body: 'Why?' };

const LOOKS = {
  closely: (ctx, pulls, unreadable = []) =>
    glanceClosely(
      ctx,
      pulls.map(({ number, head, base }) => ({ number, head, base, unreadable })),
    ),
  'from afar': (ctx, pulls) =>
    glanceFromAfar(
      ctx,
      pulls.map(({ number }) => number),
    ),
};

describe.each(Object.entries(LOOKS))('a glance %s', (_, look) => {
  test('notices each change, and only in the pull request that it concerns', async () => {
    const { repo, pull, ctx } = github.open();
    repo.push({ branch: 'next', from: repo.sha('main'), files: { 'b.txt': 'b\n' } });
    const pulls = [pull, repo.openPull({ base: 'next' })];
    let check, workflow;
    const changes = {
      review: () => pull.review({ login: 'ines', comments: [inline] }),
      reply: () => pull.reply(pull.threads[0], { body: 'Because.' }),
      'edited inline comment': () => pull.threads[0].comments[0].edit('Why so?'),
      comment: () => pull.comment({ body: 'One' }),
      'edited comment': () => pull.comments[0].edit('Two'),
      'reaction to a comment': () => pull.comments[0].react({ content: 'eyes' }),
      reaction: () => pull.react({ content: '+1' }),
      check: () => (check = pull.checkRun({ name: 'scan', app: 'scanner' })),
      'finished check': () => check.update({ conclusion: 'failure' }),
      status: () => pull.status({ context: 'deploy', state: 'pending' }),
      'reworded status': () => pull.status({ context: 'deploy', state: 'pending', description: 'Soon' }),
      'workflow without jobs': () => (workflow = pull.workflowRun({ status: 'queued' })),
      'workflow that fails to start': () => workflow.update({ conclusion: 'startup_failure' }),
      label: () => pull.addLabels('urgent'),
      push: () => pull.push({ files: { 'a.txt': 'two\n' } }),
      'moved base': () => repo.push({ branch: 'main', files: { 'c.txt': 'c\n' } }),
      close: () => pull.close(),
    };
    let before = await look(ctx, pulls);
    for (const [name, change] of Object.entries(changes)) {
      github.server.advanceClock(1000);
      change();
      const after = await look(ctx, pulls);
      const noticed = after.map(([, sign], index) => differs(before[index][1], sign));
      expect([name, noticed]).toEqual([name, [true, false]]);
      before = after;
    }
  });
});

test('a close glance at an unchanged pull request is free, even if the token may not read checks', async () => {
  const { pull, as } = github.open();
  const ctx = as('marta', ['checks:read']);
  const first = await LOOKS.closely(ctx, [pull], ['checkRuns']);
  github.server.clearRequests();
  expect(await LOOKS.closely(ctx, [pull], ['checkRuns'])).toEqual(first);
  expect(charged()).toBe(0);
});

test('a close glance takes a deleted base for a change, and not for a failure', async () => {
  const { pull, ctx } = github.open();
  const [[, before]] = await LOOKS.closely(ctx, [pull]);
  const [[, after]] = await LOOKS.closely(ctx, [{ number: pull.number, head: pull.head, base: 'deleted' }]);
  expect(differs(before, after)).toBe(true);
});

test("a queue's glance notices what it acts on and nothing else, and is free while nothing changes", async () => {
  const { repo, pull, ctx } = github.open();
  const other = repo.openPull();
  const look = () => glanceAtMembers(ctx, [pull.number], 'Queue');
  const changes = {
    comment: () => pull.comment({ body: 'Hello' }),
    "a stranger's push": () => other.push({ files: { 'b.txt': 'b\n' } }),
    'new member': () => other.addLabels('queue'),
    push: () => pull.push({ files: { 'a.txt': 'two\n' } }),
    label: () => pull.addLabels('needs-human'),
    'new base': () => pull.retarget(other.branch),
    close: () => pull.close(),
    'lost member': () => other.removeLabel('queue'),
  };
  const unnoticed = [];
  for (const [name, change] of Object.entries(changes)) {
    const before = await look();
    change();
    if ((await look()) === before) unnoticed.push(name);
  }
  expect(unnoticed).toEqual(['comment', "a stranger's push"]);

  github.server.clearRequests();
  await look();
  expect(charged()).toBe(0);
});

test('a glance from afar does not trust an update time of the present second', async () => {
  const { pull, ctx } = github.open();
  const [[, old]] = await glanceFromAfar(ctx, [pull.number]);
  const [[, fresh]] = await atTime(pull.updatedAt, () => glanceFromAfar(ctx, [pull.number]));
  expect(differs(fresh, old)).toBe(true);
});

async function atTime(now, work) {
  const clock = jest.spyOn(Date, 'now').mockReturnValueOnce(now);
  try {
    return await work();
  } finally {
    clock.mockRestore();
  }
}

test('a full group costs one point, and a query that fails is halved', async () => {
  const { repo, pull, ctx } = github.open();
  const numbers = Array.from({ length: GLANCE_SIZE }, () => repo.openPull({ branch: pull.branch }).number);
  await glanceFromAfar(ctx, numbers);
  github.server.clearRequests();
  expect(await glanceFromAfar(ctx, numbers)).toHaveLength(GLANCE_SIZE);
  expect(await sweepPulls(ctx, numbers.slice(0, SWEEP_SIZE))).toHaveLength(SWEEP_SIZE);
  expect(charged()).toBe(2);

  github.server.fail('Glance', { status: 502 });
  expect((await glanceFromAfar(ctx, numbers)).map(([number]) => number)).toEqual(numbers);
});

test("a sweep agrees with the run's own read until something changes", async () => {
  const { repo, pull, ctx } = github.open();
  pull.review({ login: 'ines', comments: [inline, inline] });
  pull.review({ state: 'PENDING', comments: [inline] });
  pull.comment({ body: 'Hello' }).react({ content: '+1' });
  const changes = [
    () => pull.threads[0].resolve(),
    () => pull.threads[0].unresolve(),
    () => pull.comments[0].react({ content: 'eyes' }),
    () => repo.protect({ requiredChecks: ['test'] }),
  ];
  for (const change of changes) {
    const expected = expectedSweep(await readFacts(ctx, { gitEmail: null, wantsAnnotations: () => false }));
    expect(await sweepPulls(ctx, [pull.number])).toEqual([[pull.number, expected]]);
    change();
    const [[, seen]] = await sweepPulls(ctx, [pull.number]);
    expect(differs(expected, seen)).toBe(true);
  }
});
