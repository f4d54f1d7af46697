import type { CiReading } from '../core/snapshot.js';
import { ciChecks, type Reading } from '../core/take-snapshot.js';
import { readOutlook } from '../inspect/outlook.js';
import { type Context, repoKey } from './context.js';

/** It costs several requests, so it is read only while no check has reported. */
export async function outlookOf(context: Context, reading: Reading): Promise<CiReading['outlook']> {
  const { head, state } = reading.facts.pull;
  if (state !== 'open' || ciChecks(reading).some((check) => check.state !== 'missing')) return 'unknown';
  return context.memory.outlooks.obtain(`${repoKey(context)} ${head}`, () =>
    readOutlook(context.pull, reading),
  );
}
