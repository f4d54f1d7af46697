import { once } from 'node:events';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { connect } from '../../dist/index.js';
import { workerEnv } from '../../dist/temporal/index.js';
import { markedLines } from '../support/marked-lines.js';
import { useWorld } from '../support/use-world.js';
import { CLI, eventually, isIdle, scriptCi, scriptCopilot, statusWhen } from '../support/world.js';
import { lose, revive } from './disturbances.js';

const world = await useWorld();
const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

function openPullWithTypos(...paths) {
  const repo = world.createRepo();
  scriptCi(repo, { run: () => true });
  scriptCopilot(repo, { review: markedLines });
  return repo.openPull({ files: Object.fromEntries(paths.map((path) => [path, 'BUG\n'])) });
}

/** `togreen worker`, with a disk of its own. */
async function startWorker(env, name) {
  const home = join(world.directory, name);
  const child = execa(process.execPath, [CLI, 'worker'], {
    ...{ env: { ...env, TOGREEN_HOME: home }, extendEnv: false, reject: false },
  });
  const stop = () => {
    child.kill();
    return child;
  };
  cleanUps.push(stop);
  await once(child.stdout, 'data');
  return { holds: (path) => path.includes(`/${name}/`), stop };
}

test('a second worker finishes the round that the first was stopped in', async () => {
  const env = await workerEnv(world.env);
  const workers = await Promise.all([startWorker(env, 'one'), startWorker(env, 'other')]);
  const togreen = await connect({ env });
  cleanUps.push(() => togreen.close());
  const pull = openPullWithTypos('a.txt', 'b.txt');
  const fixes = () => world.agent.callsFor(pull.repo, 'fix');
  world.agent.script(pull.repo, {
    fix: (task, tree) =>
      fixes().length === 2 ? new Promise(() => {}) : world.agent.defaults.fix(task, tree),
  });

  await togreen.drive(pull.url);
  await eventually(fixes, ({ length }) => length === 2);
  const stopped = workers.find(({ holds }) => holds(fixes()[1].cwd));
  await stopped.stop();
  const status = await statusWhen(togreen, pull, isIdle);

  expect(status).toMatchObject({ state: 'green', round: 1 });
  expect(fixes().map(({ findings }) => findings[0].path)).toEqual(['a.txt', 'b.txt', 'b.txt']);
  expect(stopped.holds(fixes()[2].cwd)).toBe(false);
  expect([pull.read('a.txt'), pull.read('b.txt')]).toEqual(['OK\n', 'OK\n']);
  expect(world.github.requestsTo('git push')).toHaveLength(1);
  expect(pull.threads.map(({ comments, isResolved }) => [comments.length, isResolved])).toEqual([
    [2, true],
    [2, true],
  ]);
});

test('a diff that waits for approval outlives the worker, its disk and a restart of Temporal', async () => {
  const pull = openPullWithTypos('a.txt');
  const { findings } = await world.drive(pull, { triage: 'confirm' });
  const [{ id, digest }] = findings;
  const shown = await world.togreen.diff(pull.url, digest);

  await lose(world, 'worker', 'server', 'disk');
  await revive(world);

  expect(shown).toContain('-BUG\n+OK');
  expect(await world.togreen.diff(pull.url, digest)).toBe(shown);
  await world.togreen.approve(pull.url, [`${id}@${digest}`]);
  await world.statusWhen(pull, 'green');
  expect(pull.read('a.txt')).toBe('OK\n');
  expect(world.agent.callsFor(pull.repo, 'fix')).toHaveLength(1);
});
