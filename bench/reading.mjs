// The commands that only read, from the start of the process to its end. The stand-in's own time is included.
import { command, medianOf, secondsOf } from './support/measure.mjs';
import { reviewedPull, times, typos } from './support/scenes.mjs';
import { inWorld } from './support/world.mjs';

export default function reading() {
  return inWorld({}, async (world) => {
    const timed = (...args) => medianOf(5, () => secondsOf(() => command(world, 1, ...args)));

    const guarded = world.createRepo();
    guarded.protect({ requiredChecks: ['test'], resolvedThreads: true, approvals: 1 });
    const ordinary = await reviewedPull(world, guarded, typos(10, 2));
    const why = await timed('why', ordinary.url);
    world.github.clearRequests();
    await command(world, 1, 'why', ordinary.url);
    const requests = world.github.requests.length;

    const files = Object.fromEntries(
      times(500, (index) => [`lib/other${index}.js`, `export const n = ${index};\n`]),
    );
    const busy = await reviewedPull(world, world.createRepo({ files }), typos(200, 5));
    const triage = await timed('triage', busy.url);

    const crowded = await reviewedPull(world, world.createRepo(), typos(1000, 10));
    const check = await timed('check', crowded.url);

    return [
      { measure: '`why` on an ordinary pull request', value: why, unit: 's', target: 0.6 },
      { measure: 'Requests that `why` makes', value: requests, unit: '', target: 8 },
      { measure: '`triage` of 200 findings', value: triage, unit: 's', target: 2 },
      { measure: '`check` on 1,000 threads', value: check, unit: 's', target: 3 },
    ];
  });
}
