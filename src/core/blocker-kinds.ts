import type { Blocker } from './blockers.js';

/** These go away without anyone doing anything. */
export const PASSING_BLOCKERS: Blocker['kind'][] = [
  'checks_pending',
  'head_lagging',
  'merge_queue',
  'mergeability_unknown',
];
