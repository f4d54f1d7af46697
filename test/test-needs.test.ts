import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { root } from '../scripts/project.mjs';
import { needsOf } from '../scripts/test-needs.mjs';

const needs = (name) => needsOf(join(root, 'test', `${name}.test.ts`));

test('a test of pure rules needs nothing', () => {
  expect(needs('queues/plan')).toEqual([]);
});

test.each([
  ['queues/drain', 'build'],
  ['queues/drain', 'temporal'],
  ['temporal/embedded', 'temporal'],
  ['isolation/run-commands', 'build'],
  ['watcher/polls', 'stand-in'],
  ['config/reference', 'processes'],
])('%s is no unit test, because of its need for %s', (name, need) => {
  expect(needs(name)).toContain(need);
});
