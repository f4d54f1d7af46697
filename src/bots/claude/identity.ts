import { z } from 'zod';
import type { CheckRun } from '../../core/facts.js';
import { accountOf, runNamed } from '../reading/account.js';
import { jsonAfter } from '../reading/marks.js';

export const account = accountOf('claude');

export const ownsRun = runNamed('Claude Code Review', account);

const Tally = z.record(z.string(), z.int().nonnegative());

/** How many findings a run counts. Only a run that got through its review has a tally. */
export function tallyOf({ output }: CheckRun): number | undefined {
  const tally = jsonAfter(output.text, 'bughunter-severity:', Tally);
  return tally && Object.values(tally).reduce((sum, count) => sum + count, 0);
}
