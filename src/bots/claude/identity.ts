import { z } from 'zod';
import type { CheckRun } from '../../core/pull/facts.js';
import { accountOf, runNamed } from '../parsing/account.js';
import { jsonAfter } from '../parsing/embedded-json.js';

export const account = accountOf('claude');

export const ownsRun = runNamed('Claude Code Review', account);

const CountsBySeverity = z.record(z.string(), z.int().nonnegative());

/** Returns how many findings a check run reports. Only a run that completed its review has this count. */
export function findingCountOf({ output }: CheckRun): number | undefined {
  const counts = jsonAfter(output.text, 'bughunter-severity:', CountsBySeverity);
  return counts && Object.values(counts).reduce((sum, count) => sum + count, 0);
}
