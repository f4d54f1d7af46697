import { expect, test } from '@jest/globals';
import { WatcherRegistrar } from '../../src/activities/watcher/registrar.js';

const REPO = { host: 'github.com', owner: 'fernworks', repo: 'seedbank' };

/** Each call is answered with the next description, or fails with it. */
function temporalWith(...descriptions) {
  const calls = [];
  const signalWithStart = async (_, { signalArgs }) => {
    calls.push(signalArgs.map(({ number }) => number));
    await new Promise(setImmediate);
    const next = descriptions.shift();
    if (next instanceof Error) throw next;
    return { describe: async () => ({ raw: {}, ...next }) };
  };
  // The history records no failure, as when the watcher's tasks only time out.
  const getHandle = () => ({ describe: async () => ({ status: { name: 'RUNNING' }, raw: {} }) });
  const client = { withDeadline: (_, call) => call(), workflow: { signalWithStart, getHandle } };
  const registrar = new WatcherRegistrar();
  return { calls, join: (number) => registrar.register(client as never, REPO, { number } as never) };
}

test('runs that come during a call enlist together in the next, even if that call fails', async () => {
  const { calls, join } = temporalWith(new Error('unreachable'), { memo: { watched: 7 } });
  const first = join(1);
  await Promise.resolve();
  const others = Promise.all([2, 3].map(join));
  await expect(first).rejects.toThrow('unreachable');
  expect(await others).toEqual([7, 7]);
  expect(calls).toEqual([[1], [2, 3]]);
});

test.each([
  ['stopping', { memo: { watched: 0 } }],
  ['stuck', { memo: { watched: 7 }, raw: { pendingWorkflowTask: { attempt: 9 } } }],
])('nobody counts on a watcher that is %s', async (_, description) => {
  expect(await temporalWith(description).join(1)).toBe(0);
});
