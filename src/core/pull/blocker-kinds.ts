import type { Blocker } from './blockers.js';

/** These blockers clear by themselves, so togreen only has to wait for them. */
export const TRANSIENT_BLOCKERS: Blocker['kind'][] = [
  'checks_pending',
  'head_lagging',
  'merge_queue',
  'mergeability_unknown',
];
