import type { Harness } from '../harness.js';

export function queueActivities(_harness: Harness): object {
  return {};
}
