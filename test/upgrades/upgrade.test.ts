import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { useWorld } from '../support/use-world.js';
import { eventually } from '../support/waiting.js';
import { startOnFirstRelease } from './first-release.js';

const world = await useWorld();

test('what release 0.1.0 began goes on after an upgrade, and no agent is paid again', async () => {
  const notified = join(world.directory, 'notified');
  world.configure({ notify: { command: ['sh', '-c', 'cat >> "$0"', notified] } });
  const { approved, cancelled, queued, before, passCi } = await startOnFirstRelease(world);
  const { togreen, agent } = world;
  const watcher = await world.workflowOf(queued, 'watcher');
  await eventually(() => watcher.describe().catch(() => null));
  const tasksOf = ({ repo }) => agent.callsFor(repo).map(({ task }) => task);
  expect(before).toMatchObject({ costUsd: 0.75, findings: [{ awaitingApproval: true }] });
  expect(tasksOf(approved)).toEqual(['assess', 'fix']);

  // The first call of this build replaces the worker.
  await togreen.cancel(cancelled.url);
  await world.statusWhen(cancelled, 'cancelled');
  await eventually(() => existsSync(notified) && readFileSync(notified, 'utf8').includes('"cancelled"'));

  const run = await world.workflowOf(approved);
  await togreen.nudge(approved.url);
  await eventually(
    () => run.fetchHistory(),
    ({ events }) =>
      events.some(
        ({ markerRecordedEventAttributes: marker }) => marker?.markerName === 'core_local_activity',
      ),
  );
  expect((await world.idle(approved)).findings).toMatchObject(before.findings);
  await togreen.approve(approved.url, 'all');
  expect(await world.statusWhen(approved, 'green')).toMatchObject({
    costUsd: 0.75,
    findings: [{ id: before.findings[0].id, disposition: 'fixed' }],
    notes: [],
  });
  expect(approved.repo.read('a.txt', approved.branch)).toBe('OK\n');
  expect(tasksOf(approved).filter((task) => task !== 'sweep')).toEqual(['assess', 'fix']);

  expect((await watcher.describe()).status.name).toBe('RUNNING');
  passCi();
  await world.statusWhen(queued, 'merged');
  const queue = await world.workflowOf(queued, 'queue');
  expect(await queue.result()).toMatchObject({ pulls: [{ number: queued.number, state: 'merged' }] });
});
