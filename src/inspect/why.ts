import { BOTS } from '../bots/index.js';
import { type Blocker, findBlockers } from '../core/blockers.js';
import type { Facts } from '../core/facts.js';
import { autoMergeWarning } from '../core/texts/auto-merge.js';
import { mergeChecks } from '../core/take-snapshot.js';

export interface WhyResult {
  head: string;
  nextBlocker: Blocker['kind'] | null;
  blockers: Blocker[];
  notes: string[];
}

export function whyOf(facts: Facts): WhyResult {
  const blockers = findBlockers(facts, mergeChecks({ facts, bots: BOTS }));
  const notes = facts.pull.state === 'merged' ? ['It is merged already.'] : autoMergeWarning(facts.pull);
  return { head: facts.pull.head, nextBlocker: blockers[0]?.kind ?? null, blockers, notes };
}
