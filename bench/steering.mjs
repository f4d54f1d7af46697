// How quickly a run that waits for CI answers, and reacts.
import { setTimeout as sleep } from 'node:timers/promises';
import { command, medianOf, secondsOf } from './support/measure.mjs';
import { inWorld } from './support/world.mjs';

const NEVER = '1h';

export default function steering() {
  return inWorld({ reviewers: [], wait: { poll: NEVER } }, async (world) => {
    const pull = world.createRepo().openPull();
    pull.checkRun({ name: 'test', status: 'in_progress' });
    await world.togreen.drive(pull.url);
    await world.statusWhen(pull, 'waiting');

    const status = await medianOf(9, () => secondsOf(() => command(world, 2, 'status', pull.url)));
    const nudge = await medianOf(9, async () => {
      // The read that the last nudge caused must be over.
      await sleep(1000);
      const read = new Promise((resolve) => world.github.intercept(() => true, resolve));
      return secondsOf(() => Promise.all([world.togreen.nudge(pull.url), read]));
    });
    return [
      { measure: '`status`', value: status, unit: 's', target: 0.5 },
      { measure: 'From a nudge to the first read of GitHub', value: nudge, unit: 's', target: 0.3 },
    ];
  });
}
