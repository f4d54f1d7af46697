import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import base from '../jest.config.js';
import { root } from '../scripts/project.mjs';
import { needsOf } from '../scripts/test-needs.mjs';

// The simulation needs nothing either, but takes a third of the time.
const unitTests = readdirSync(join(root, 'test'), { recursive: true }).filter(
  (name) =>
    name.endsWith('.test.ts') &&
    !name.startsWith('simulation') &&
    needsOf(join(root, 'test', name)).length === 0,
);

export default {
  ...base,
  rootDir: '..',
  testMatch: unitTests.map((name) => `<rootDir>/test/${name}`),
  // These tests hardly wait, so more workers than cores would only slow them down.
  maxWorkers: availableParallelism(),
};
