import type { Sightings, Sign } from '../../core/watcher/sign.js';
import type { RepoContext } from '../../github/client.js';
import { glanceClosely } from '../../github/watch/close.js';
import { glanceFromAfar } from '../../github/watch/far.js';
import { sweepPulls } from '../../github/watch/sweep.js';
import type { Lookout, WatcherActivities } from '../../workflows/watcher/messages.js';
import type { Harness } from '../harness.js';
import { findRuns } from '../queues/find-runs.js';

export { enlist } from './enlist.js';

type Found = Promise<[number, Sign | null][]>;

export function watcherActivities(harness: Harness): WatcherActivities {
  const activity =
    <Given>(look: (ctx: RepoContext, given: Given) => Found) =>
    ({ repo, isPaced }: Lookout, given: Given): Promise<Sightings> =>
      harness.run(repo, async ({ github }, signal) => {
        const ctx = { github, ref: repo, signal, keepsReserve: true, writeGapMs: isPaced ? undefined : 0 };
        return Object.fromEntries(await look(ctx, given));
      });

  return {
    glanceClosely: activity(amongLive(glanceClosely, ({ number }) => number)),
    // Asking after a thousand runs on every poll would cost more than the glance. The sweep finds those that ended.
    glanceFromAfar: activity(glanceFromAfar),
    sweepPulls: activity(amongLive(sweepPulls, (number) => number)),
  };
}

/** Temporal is asked which runs have ended, since one that was terminated cannot say so. */
function amongLive<Item>(look: (ctx: RepoContext, items: Item[]) => Found, numberOf: (item: Item) => number) {
  return async (ctx: RepoContext, items: Item[]): Found => {
    const runs = await findRuns(ctx.ref, items.map(numberOf));
    const ended = runs.flatMap(({ number, isRunning }) => (isRunning ? [] : number));
    const live = items.filter((item) => !ended.includes(numberOf(item)));
    return [...(await look(ctx, live)), ...ended.map((number): [number, null] => [number, null])];
  };
}
