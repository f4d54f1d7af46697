import { beforeAll, expect, test } from '@jest/globals';
import { useWorld } from '../support/use-world.js';
import { isMoneyRight, runDisturbed, runUndisturbed } from './trial.js';

// `npm run test:crashes` tries every disturbance at every write.

const world = await useWorld();
let undisturbed;
beforeAll(async () => {
  undisturbed = await runUndisturbed(world);
});

test('an undisturbed run fixes, declines, defers and merges', () => {
  const { state, branches, reports, threads, issues } = undisturbed.ending;

  expect({ state, branches }).toEqual({ state: 'merged', branches: ['main'] });
  expect(reports.flatMap(({ findings }) => findings ?? [])).toEqual([
    'codes.txt deferred in round 1',
    'farewell.txt fixed in round 1',
    'greeting.txt fixed in round 1',
    'prices.txt rejected in round 1',
  ]);
  expect(threads.map(({ replies, isResolved }) => [replies.length, isResolved])).toEqual(
    Array(3).fill([1, true]),
  );
  expect(issues).toHaveLength(1);
  expect(undisturbed.money).toEqual({ paidUsd: 0.75, countedUsd: 0.75, repeatedCalls: 0 });
});

test.each([
  ['lost-answer', [/^POST \/issues$/, /replies/, /merge/]],
  ['lost-disk', [/git push/, /issues.*comments/]],
  ['restarted-temporal', [/resolve/]],
  ['lost-database', [/git push/, /replies/, /merge/]],
])('a run ends the same after %s', async (name, patterns) => {
  const writes = patterns.map((pattern) => undisturbed.writes.find((write) => pattern.test(write.name)));

  const results = await runDisturbed(world, name, writes);

  expect(results.map(({ ending }) => ending)).toEqual(writes.map(() => undisturbed.ending));
  expect(results.filter(({ money }) => !isMoneyRight(money))).toEqual([]);
});
