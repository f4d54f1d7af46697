import { expect, it } from '@jest/globals';
import { simulate } from './simulate.js';

const BATCH = 50;

it.each([1, 51, 101, 151])(`keeps every promise on ${BATCH} seeds from %i`, (first) => {
  const outcomes = Array.from({ length: BATCH }, (_, index) => simulate(first + index));
  const failures = outcomes
    .filter(({ failure }) => failure !== null)
    .map(({ seed, failure }) => `${failure}. To see it: npm run test:simulation -- --seed ${seed}`);
  expect(failures).toEqual([]);
  expect(outcomes.map(({ ending }) => ending)).toEqual(expect.arrayContaining(['green', 'merged']));
});

it('replays a seed exactly', () => {
  expect(simulate(7).trace()).toBe(simulate(7).trace());
});
