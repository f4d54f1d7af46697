import type { Facts } from '../../core/facts.js';
import type { Context } from '../context.js';
import type { Harness } from '../harness.js';

/** Called after each full read. True if the run will be nudged when anything changes from these facts. */
export function enlist(_context: Context, _facts: Facts): Promise<boolean> {
  return Promise.resolve(false);
}

export function watcherActivities(_harness: Harness): object {
  return {};
}
