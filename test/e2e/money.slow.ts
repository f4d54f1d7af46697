import { expect, test } from '@jest/globals';
import { sleepThroughFixes } from '../crashes/sleep.js';
import { markedLines } from '../support/marked-lines.js';
import { usePaidWorld } from '../support/paid-pulls.js';
import { eventually } from '../support/waiting.js';
import { commentsOn } from './scene.js';

// test/crashes/money.slow.ts also stops and kills the worker, and has the server sleep.

const world = await usePaidWorld({ maxAgents: 10 });
const { togreen, github, open, driveInto, expectPaid, cancel } = world;

test('a review and a sweep that cannot be posted are paid once, counted, and then posted', async () => {
  const gated = open({ text: 'OK\n', script: { review: () => ({ issues: [] }) } });
  const capped = open({
    text: 'BUG one\nBUG two\n',
    review: (turn) => markedLines(turn).slice(0, 1),
    script: { sweep: () => ({ summary: 'The fixes are converging.' }) },
  });
  const posts = ({ isWrite, body }) => isWrite && /review gate|\*\*Sweep/.test(JSON.stringify(body ?? ''));
  const failuresIn = ({ repo }) =>
    github.requestsTo((request) => posts(request) && request.path.includes(`/${repo.name}/`)).length;
  const mend = github.fail(posts, { status: 503, times: Infinity });

  await togreen.drive(gated.url, { settings: { gate: true, reviewers: [] } });
  await togreen.drive(capped.url, { settings: { maxRounds: 1 } });
  await eventually(() => failuresIn(gated) >= 2 && failuresIn(capped) >= 2);
  await expectPaid(gated, 'waiting', ['review']);
  await expectPaid(capped, 'waiting', ['assess', 'fix', 'sweep']);
  mend();

  await expectPaid(gated, 'green', ['review']);
  await expectPaid(capped, 'capped', ['assess', 'fix', 'sweep']);
  expect(gated.reviews.filter(({ body }) => body.includes('review gate: approved'))).toHaveLength(1);
  expect(commentsOn(capped, 'The fixes are converging.')).toHaveLength(1);
});

test('cancel and drive pay for nothing again, and retry gets a new call', async () => {
  const fixesOf = ({ repo }) => world.agent.callsFor(repo, 'fix').length;

  async function duringVerify() {
    const { pull, process, finish } = await driveInto('verify');
    await cancel(pull);
    await eventually(() => !process.isRunning);
    await expectPaid(pull, 'cancelled', ['assess', 'fix']);
    finish();
    await togreen.drive(pull.url);
    await expectPaid(pull, 'green', ['assess', 'fix']);
  }

  async function withWaitingDiff() {
    const pull = open();
    const [{ id, digest }] = (await world.drive(pull, { triage: 'confirm' })).findings;
    await cancel(pull);
    await world.drive(pull, { triage: 'confirm' });
    expect((await expectPaid(pull, 'needs_human', ['assess', 'fix'])).findings).toMatchObject([
      { id, digest },
    ]);

    await togreen.retry(pull.url, id);
    await eventually(() => fixesOf(pull) === 2);
    await expectPaid(pull, 'needs_human', ['assess', 'fix', 'fix']);
  }

  async function withFindingLeftOpen() {
    const giveUp = ({ findings }) => ({
      findings: findings.map(({ id }) => ({ id, outcome: 'failed', summary: 'A tool is missing.' })),
    });
    const pull = open({ script: { fix: giveUp } });
    const [{ id }] = (await world.drive(pull)).findings;
    await cancel(pull);
    await world.drive(pull);
    const before = fixesOf(pull);

    world.agent.script(pull.repo, {});
    await togreen.retry(pull.url, id);
    const status = await world.statusWhen(pull, 'green');
    expect([fixesOf(pull), status.costUsd]).toEqual([before + 1, world.agent.billFor(pull.repo).usd]);
  }

  await Promise.all([duringVerify(), withWaitingDiff(), withFindingLeftOpen()]);
});

test('a worker that sleeps until Temporal gives up on its steps pays for nothing again', async () => {
  const allTimedOut = async (pulls) => (await Promise.all(pulls.map(world.pendingOf))).flat().length === 0;

  await sleepThroughFixes(world, {
    stopsServer: false,
    asleep: (pulls) => eventually(() => allTimedOut(pulls)),
  });
});
