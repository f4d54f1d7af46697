// Disturbs a run at each of its writes, in each way or in those that are named, and compares how it ends.
import { inspect, isDeepStrictEqual } from 'node:util';
import { inWorld } from '../bench/support/world.mjs';
import { importFromTests } from './typescript/index.mjs';

const { DISTURBANCES } = await importFromTests('crashes/disturbances.ts');
const { isMoneyRight, runDisturbed, runUndisturbed } = await importFromTests('crashes/trial.ts');

const RESUME_TARGET_MS = 30_000;

const all = Object.keys(DISTURBANCES);
const named = process.argv.slice(2);
if (named.some((name) => !all.includes(name))) {
  console.error(`Name any of: ${all.join(', ')}.`);
  process.exit(2);
}

await inWorld({}, async (world) => {
  // One token drives far more runs here than its hourly allowance is meant for.
  world.github.setRateLimit({ remaining: 1_000_000 });
  const { writes, ending } = await runUndisturbed(world);
  console.log(`An undisturbed run makes ${writes.length} writes:\n`);
  writes.forEach((write, index) => console.log(`${index + 1}. ${write.name}`));
  console.log(
    '\n| Disturbance | Ended as undisturbed | Paid once and counted | Slowest to resume |\n| --- | ---: | ---: | ---: |',
  );
  for (const name of named.length > 0 ? named : all) {
    const results = await runDisturbed(world, name, writes);
    const same = results.filter((result) => endsAs(ending, result, name));
    const slowest = Math.max(...results.map(({ resumedInMs }) => resumedInMs));
    const miscounted = results.filter(({ money }) => !isMoneyRight(money));
    for (const { write, money } of miscounted)
      console.error(`${name} at ${write.name} number ${write.nth}: ${inspect(money)}`);
    const shares = [same.length, results.length - miscounted.length].map((n) => `${n} of ${results.length}`);
    console.log(`| ${name} | ${shares.join(' | ')} | ${(slowest / 1000).toFixed(1)} s |`);
    if (same.length < results.length || miscounted.length > 0 || slowest > RESUME_TARGET_MS)
      process.exitCode = 1;
  }
  console.log(`\nWork must resume within ${RESUME_TARGET_MS / 1000} s of a worker being there.`);
});

/** Prints each part that differs. */
function endsAs(expected, { ending, write }, name) {
  const differing = Object.keys(expected).filter((part) => !isDeepStrictEqual(ending[part], expected[part]));
  for (const part of differing) {
    const both = inspect({ undisturbed: expected[part], disturbed: ending[part] }, { depth: null });
    console.error(`${name} at ${write.name} number ${write.nth}, ${part}: ${both}`);
  }
  return differing.length === 0;
}
