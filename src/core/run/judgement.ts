import type { Assessment, Classification, Disposition, Score } from '../finding.js';
import { markDuplicate } from './duplicates.js';
import { decide, leaveOpen, moveTo } from './entries.js';
import type { Entry, Ledger } from './ledger.js';

const DISPOSITION_OF: Record<Exclude<Classification, 'valid_fix_required'>, Disposition> = {
  valid_but_already_fixed: 'answered',
  stale_or_outdated: 'resolved_with_evidence',
  duplicate: 'rejected',
  non_actionable_preference: 'rejected',
  false_premise: 'rejected',
  conflicts_with_spec: 'rejected',
  needs_human_decision: 'left_open',
};

/** Sends an assessed finding on its way. */
export function judge(ledger: Ledger, entry: Entry, assessment: Assessment, score: Score): void {
  const { classification, reason, duplicateOf, requirement } = assessment;
  entry.assessment = assessment;
  entry.score = withPersonsWord(entry, score);
  if (classification === 'valid_fix_required') return route(ledger, entry);

  if (classification === 'duplicate' && duplicateOf !== undefined) {
    const original = Object.hasOwn(ledger.entries, duplicateOf) ? ledger.entries[duplicateOf] : undefined;
    if (original && markDuplicate(ledger, entry, original)) return;
    // Two findings that each call the other the original would both be lost.
    const isCircular = original === entry || original?.follows === entry.finding.id;
    if (isCircular) return leaveOpen(ledger, entry, 'The agent named no original that this repeats.');
  }
  if (reason.trim() === '') return leaveOpen(ledger, entry, 'The agent gave no reason for declining it.');
  if (classification === 'conflicts_with_spec' && !requirement) {
    return leaveOpen(ledger, entry, `It may conflict with a requirement that is not written down. ${reason}`);
  }
  const note = requirement ? `${reason} The requirement: "${requirement}"` : reason;
  decide(ledger, entry, { disposition: DISPOSITION_OF[classification], note });
}

/** A valid finding is fixed unless it is in the human tier, where only a concrete approach can be filed. */
export function route(ledger: Ledger, entry: Entry): void {
  if (entry.score?.tier !== 'human') return moveTo(entry, 'accepted');
  if (entry.assessment?.approach) return moveTo(entry, 'deferring');
  leaveOpen(ledger, entry, entry.assessment?.reason ?? 'It is too unclear to fix.');
}

export function withPersonsWord({ chosenTier, guidance }: Entry, score: Score): Score {
  const overridden = (tier: Score['tier'], why: string): Score =>
    tier === score.tier ? score : { ...score, tier, overrides: [...score.overrides, why] };
  if (chosenTier) return overridden(chosenTier, 'a person chose its tier');
  return guidance !== undefined && score.tier === 'human'
    ? overridden('confirm', 'a person gave guidance')
    : score;
}
