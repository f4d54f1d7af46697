// Gets the Temporal binary before the tests start, so that no test's time limit pays for a download.
// test/support/temporal.ts looks in the same home.
import { join } from 'node:path';
import { findTemporalBinary } from '../dist/temporal/embedded/binary.js';
import { root } from './project.mjs';

try {
  await findTemporalBinary({ ...process.env, TOGREEN_HOME: join(root, '.cache/togreen') }, console.error);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
