import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, expect, test } from '@jest/globals';
import { execaNode } from 'execa';
import { connect } from '../../dist/index.js';
import { workerEnv } from '../../dist/temporal/index.js';
import { useWorld } from '../support/use-world.js';
import { barrier } from '../support/waiting.js';
import { scriptCi, scriptCopilot, statusWhen } from '../support/world.js';

const BODY = 'Typo: `BUG` should be `OK`.\n\nThe second paragraph is in no title.';

const world = await useWorld();
const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function startWorker(env, name) {
  const child = execaNode(fileURLToPath(new URL('split-worker.mjs', import.meta.url)), {
    ...{ env: { ...env, TOGREEN_HOME: join(world.directory, name) }, extendEnv: false },
    ...{ nodeOptions: [], reject: false },
  });
  cleanUps.push(() => {
    child.kill('SIGKILL');
    return child;
  });
  await child.getOneMessage();
  return { leave: (queue) => Promise.all([child.getOneMessage(), child.sendMessage(queue)]) };
}

test('a worker that holds an older read of the same head gives the agent the whole finding', async () => {
  const env = await workerEnv(world.env);
  const older = await startWorker(env, 'older');
  const togreen = await connect({ env });
  cleanUps.push(() => togreen.close());
  const repo = world.createRepo();
  const reviewing = barrier();
  scriptCi(repo, { run: () => true });
  scriptCopilot(repo, {
    async review({ count }) {
      await reviewing.passed;
      return count === 1 ? [{ path: 'a.txt', line: 1, body: BODY }] : [];
    },
  });
  world.agent.script(repo, {});
  const pull = repo.openPull({ files: { 'a.txt': 'BUG\n' } });
  await togreen.drive(pull.url);
  await statusWhen(togreen, pull, ({ state, head }) => state === 'waiting' && head === pull.head);

  const newer = await startWorker(env, 'newer');
  await Promise.all([older.leave('main'), newer.leave('agents')]);
  reviewing.open();
  await statusWhen(togreen, pull, 'green');

  const calls = world.agent.callsFor(repo);
  expect(calls.map(({ task, findings }) => [task, findings[0].body])).toEqual([
    ['assess', BODY],
    ['fix', BODY],
  ]);
  expect(calls.filter(({ cwd }) => cwd.includes('/older/'))).toHaveLength(2);
});
