import { BOTS } from '../../src/bots/index.js';
import { collectFindings } from '../../src/core/pull/findings/collect.js';
import { DEFAULT_SETTINGS } from '../../src/core/settings.js';

/** The findings in these facts, with every known bot as a reviewer. */
export function findingsIn(facts) {
  return collectFindings(facts, { required: [...BOTS], optional: [], others: [] }, DEFAULT_SETTINGS).findings;
}
