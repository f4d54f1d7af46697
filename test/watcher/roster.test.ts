import { expect, test } from '@jest/globals';
import { detailsOf } from '../../src/core/watcher/details.js';
import * as pace from '../../src/core/watcher/pace.js';
import { Roster } from '../../src/core/watcher/roster.js';
import { nextRoundAt, whoReads } from '../../src/core/watcher/trouble.js';

const NOBODY = new Set<number>();
const enlistment = (number, changes = {}) => ({
  ...{ number, head: 'head', base: 'main', unreadable: [], poll: 30_000, isPaced: true },
  ...{ mindsBase: false, expected: ['talk', 'clean'], ...changes },
});

function rosterOf(size) {
  const roster = new Roster();
  for (let number = 1; number <= size; number++) roster.enlist(enlistment(number), 0);
  return roster;
}

test('the first glance nudges, and later ones only when a part in view has changed', () => {
  const roster = rosterOf(1);
  const signs = [
    ['a', 'b'],
    ['a', 'b'],
    ['a', null],
    ['a', 'b'],
    ['a', 'c'],
  ];
  const nudged = signs.map((sign) => {
    roster.enlist(enlistment(1), 1);
    return roster.afterGlance({ 1: sign }, 1);
  });
  expect(nudged).toEqual([[1], [], [], [], [1]]);
});

test("a sweep compares with the run's last read, so it sees a thread that is reopened at once", () => {
  const roster = rosterOf(1);
  expect(roster.afterSweep({ 1: ['talk', null] }, 1)).toEqual([]);
  roster.enlist(enlistment(1, { expected: ['resolved', 'clean'] }), 2);
  expect(roster.afterSweep({ 1: ['talk', 'clean'] }, 3)).toEqual([1]);
});

test('a change is swept in every round until it has settled', () => {
  const roster = rosterOf(1);
  const dueAfterSweep = (at) => {
    roster.afterSweep({ 1: ['talk', 'clean'] }, at);
    roster.enlist(enlistment(1), at);
    return roster.sweepGroups('unsettled', NOBODY);
  };
  expect([1, pace.SETTLING_MS].map(dueAfterSweep)).toEqual([[[1]], []]);
});

test('a moved base wakes those who mind it, and those whose merge state then changes', () => {
  const roster = rosterOf(3);
  roster.enlist(enlistment(1, { mindsBase: true }), 0);
  const forAll = (sign) => ({ 1: sign, 2: sign, 3: sign });
  roster.afterGlance(forAll(['old', 'pull']), 0);
  roster.afterSweep(forAll(['talk', 'clean']), 10_000);

  expect(roster.afterGlance(forAll(['new', 'pull']), 20_000)).toEqual([1]);
  expect(roster.afterSweep(forAll(['talk', null]), 30_000)).toEqual([]);
  expect(roster.sweepGroups('unsettled', NOBODY)).toEqual([[1, 2, 3]]);
  expect(roster.afterSweep({ ...forAll(['talk', 'clean']), 3: ['talk', 'dirty'] }, 40_000)).toEqual([3]);
});

test('an ended run is forgotten, unless a new one has enlisted meanwhile', () => {
  const roster = rosterOf(2);
  roster.enlist(enlistment(2), 6);
  roster.afterGlance({ 1: null, 2: null }, 5);
  expect(new Roster(roster.entries).closeGroup()).toMatchObject([{ number: 2 }]);
});

test('the hourly cost stays within 12 for one pull request, and 2 each from a hundred on', () => {
  const roster = rosterOf(0);
  const costs = Array.from({ length: 500 }, (_, index) => {
    roster.enlist(enlistment(index + 1), 0);
    const sweeps = roster.sweepGroups('everyone', NOBODY).length / pace.POLLS_BETWEEN_SWEEPS;
    const ownReads = 2 / pace.backstopFor(roster.size, 1);
    return 120 * ((roster.farGroups().length + sweeps) / roster.size + ownReads);
  });
  expect(costs[0]).toBeLessThanOrEqual(12);
  expect(Math.max(...costs.slice(99))).toBeLessThanOrEqual(2);
});

test('failures hand the reading back to the runs, and a rate limit is sat out', () => {
  const readers = (retryAt) => [1, 2, 4].map((rounds) => whoReads({ rounds, retryAt, message: '' }));
  expect(readers(null)).toEqual(['close', 'close', 'everyone']);
  expect(readers(5000)).toEqual(['close', 'nobody', 'nobody']);
  const next = (retryAt) => nextRoundAt(0, 1000, { rounds: 1, retryAt, message: '' });
  expect([null, 5000, 3_600_000].map(next)).toEqual([1000, 5000, 10_000]);
});

test('the Temporal UI is told what is watched, and what is in the way', () => {
  const repo = { host: 'github.com', owner: 'acme', repo: 'shop' };
  expect(detailsOf(repo, rosterOf(2), null)).toContain('Watching 2 pull requests\n\nacme/shop: #1 and #2');
  expect(detailsOf(repo, rosterOf(1), { rounds: 1, retryAt: 0, message: 'The limit is reached.' })).toContain(
    'Cannot watch 1 pull request until 1970-01-01 00:00 UTC\n\nacme/shop: #1\n\nThe limit is reached.',
  );
});
