import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { describeService } from '../../dist/temporal/index.js';
import { usePaidWorld } from '../support/paid-pulls.js';
import { eventually } from '../support/waiting.js';
import { lose, revive } from './disturbances.js';
import { sleepThroughFixes } from './sleep.js';

const LONGER_THAN_HEARTBEAT_TIMEOUT_MS = 15_000;

const world = await usePaidWorld({ maxAgents: 10 });

test('a sleep of the worker and the server together pays for nothing again', () =>
  sleepThroughFixes(world, { stopsServer: true, asleep: () => sleep(LONGER_THAN_HEARTBEAT_TIMEOUT_MS) }));

const STOPS = {
  SIGTERM: async () => process.kill((await describeService(world.env)).workers[0].pid, 'SIGTERM'),
  'togreen down': async () => expect(await world.cli(['down'])).toMatchObject({ exitCode: 0 }),
  SIGKILL: () => lose(world, 'worker'),
};

test.each(Object.keys(STOPS))('%s during verify and during a fix pays for each answer once', async (name) => {
  const runs = await Promise.all(['verify', 'fix'].map(world.driveInto));
  const [worker] = (await describeService(world.env)).workers;

  await STOPS[name]();
  await eventually(() => runs.every(({ process }) => !process.isRunning));
  await eventually(async () => (await describeService(world.env)).workers[0]?.pid !== worker.pid);
  for (const { finish } of runs) finish();
  await revive(world);

  for (const { pull } of runs) await world.expectPaid(pull, 'green', ['assess', 'fix']);
  // The agent that was ended had not finished, so only that one is called again.
  expect(runs.map(({ pull }) => world.agent.callsFor(pull.repo, 'fix').length)).toEqual([1, 2]);
});
