import { expect } from '@jest/globals';
import { describeService } from '../../dist/temporal/index.js';
import { eventually } from '../support/waiting.js';

/** Stops the processes until `asleep` resolves. */
async function suspend(pids, asleep) {
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  try {
    await asleep();
  } finally {
    for (const pid of pids.toReversed()) process.kill(pid, 'SIGCONT');
  }
}

/**
 * One sleep meets five runs: an agent that answers on waking, one that works on, one whose run is then cancelled,
 * one whose run is then terminated, and a `verify`.
 * @param asleep gets the runs' pull requests, and resolves when the sleep is to end
 */
export async function sleepThroughFixes(world, { stopsServer, asleep }) {
  const runs = await Promise.all(['fix', 'fix', 'fix', 'fix', 'verify'].map(world.driveInto));
  const [quick, slow, cancelled, terminated, verifying] = runs;
  const [firstFix] = await world.pendingOf(slow.pull);
  const { server, workers } = await describeService(world.env);
  const processes = [...workers, ...runs.map(({ process }) => process), ...(stopsServer ? [server] : [])];

  await suspend(
    processes.map(({ pid }) => pid),
    async () => {
      await asleep(runs.map(({ pull }) => pull));
      quick.finish();
    },
  );
  verifying.finish();
  // A server that slept too may take the next heartbeat before it notices the missed ones.
  const asksAgain = ([step]) => step?.name === 'fix' && step.activityId !== firstFix.activityId;
  if (!stopsServer) await eventually(() => world.pendingOf(slow.pull), asksAgain);
  await world.cancel(cancelled.pull);
  await (await world.workflowOf(terminated.pull)).terminate();
  slow.finish();

  for (const { pull } of [quick, slow, verifying]) {
    await world.expectPaid(pull, 'green', ['assess', 'fix']);
    expect(world.agent.callsFor(pull.repo, 'fix')).toHaveLength(1);
    expect(pull.read('a.txt')).toBe('OK\n');
  }
  await world.expectPaid(cancelled.pull, 'cancelled', ['assess']);
  await eventually(() => !cancelled.process.isRunning && !terminated.process.isRunning);
}
