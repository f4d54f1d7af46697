import { TogreenError } from '../errors.js';
import type { Tier } from '../finding.js';
import type { Settings } from '../settings.js';
import { listed } from '../words.js';
import { syncFollowers } from './duplicates.js';
import { decide, dropSliceOf, entriesOf, isOpen, moveTo, reopen, sliceOf } from './entries.js';
import { route, withPersonsWord } from './judgement.js';
import { capOf, type Entry, type Ledger, type Slice } from './ledger.js';

/** What a person says about findings. An id in an approval may end in `@<digest>`, to name the diff. */
export type Decision =
  | { verb: 'approve'; findings: string[] | 'all' }
  | { verb: 'reject' | 'done'; findings: string[]; reason?: string }
  | { verb: 'retry'; findings: string[]; guidance?: string }
  | { verb: 'retier'; findings: string[]; tier: Tier; guidance?: string };

/** Applies all of it, or throws and applies none. Returns the ids that it touched. */
export function applyDecision(ledger: Ledger, decision: Decision): string[] {
  if (decision.verb === 'approve') return approve(ledger, decision.findings);
  const entries = decision.findings.map((id) => entryNamed(ledger, id));
  const settled = entries.filter((entry) => !isOpen(entry)).map(({ finding }) => finding.id);
  if (decision.verb === 'reject' && settled.length > 0) {
    throw new TogreenError(`${listed(settled)} is settled already. \`togreen retry\` takes it up again.`);
  }
  for (const entry of entries) steer(ledger, entry, decision);
  syncFollowers(ledger);
  return entries.map(({ finding }) => finding.id);
}

function steer(ledger: Ledger, entry: Entry, decision: Exclude<Decision, { verb: 'approve' }>): void {
  delete entry.follows;
  switch (decision.verb) {
    case 'reject': {
      const note = decision.reason ?? 'A person looked at it and declined it.';
      return decide(ledger, entry, { disposition: 'rejected', note, isFinal: true });
    }
    case 'done': {
      const note = decision.reason ?? 'A person dealt with it by hand.';
      if (isOpen(entry)) decide(ledger, entry, { disposition: 'answered', note, isFinal: true });
      else if (entry.outcome) entry.outcome.isFinal = true;
      // If someone has reopened its thread, it is resolved again.
      delete entry.thread;
      return;
    }
    case 'retry':
    case 'retier':
      entry.guidance = decision.guidance ?? entry.guidance;
      if (decision.verb === 'retier') entry.chosenTier = decision.tier;
      return fixAnew(ledger, entry);
  }
}

/** A person who asks for a fix has overruled the agent's doubts, so the finding is not assessed again. */
function fixAnew(ledger: Ledger, entry: Entry): void {
  if (!entry.score) {
    reopen(ledger, entry);
    entry.chosenTier ??= 'confirm';
    return;
  }
  dropSliceOf(ledger, entry);
  if (entry.score.tier === 'human') entry.chosenTier ??= 'confirm';
  entry.score = withPersonsWord(entry, entry.score);
  if (entry.kind === 'review') route(ledger, entry);
  else moveTo(entry, 'accepted');
}

function approve(ledger: Ledger, names: string[] | 'all'): string[] {
  const awaited = ledger.slices.filter(({ approval }) => approval === 'awaited');
  const slices = names === 'all' ? awaited : names.map((name) => sliceNamed(ledger, name));
  if (slices.length === 0)
    throw new TogreenError('No diff waits for approval. `togreen status` shows what does wait.');
  for (const slice of slices) if (slice.approval === 'awaited') slice.approval = 'given';
  ledger.stack = null;
  return slices.flatMap(({ changes }) => changes.map(({ id }) => id));
}

function sliceNamed(ledger: Ledger, name: string): Slice {
  const [id = '', digest] = name.split('@');
  const entry = entryNamed(ledger, id);
  const slice = sliceOf(ledger, entry.follows ?? entry.finding.id);
  if (!slice)
    throw new TogreenError(
      `${id} has no diff that waits for approval. \`togreen status\` shows where it stands.`,
    );
  if (digest !== undefined && digest !== slice.digest) {
    throw new TogreenError(
      `The fix for ${id} has changed since it was shown. \`togreen status\` shows the new diff.`,
    );
  }
  return slice;
}

function entryNamed(ledger: Ledger, id: string): Entry {
  const entry = Object.hasOwn(ledger.entries, id) ? ledger.entries[id] : undefined;
  if (entry) return entry;
  const open = entriesOf(ledger)
    .filter(isOpen)
    .map(({ finding }) => finding.id);
  throw new TogreenError(
    `This run has no finding "${id}". ${open.length > 0 ? `Open are ${listed(open, 10)}.` : 'None is open.'}`,
  );
}

/** Raising the cap is also consent to spend the budget once more. */
export function raiseCap(ledger: Ledger, settings: Settings, to: number): void {
  const from = capOf(ledger, settings);
  if (to === from) return;
  if (to < from)
    throw new TogreenError(`The cap is ${from} and can only be raised. \`togreen pause\` holds the run.`);
  ledger.overrides.push({ from, to, round: ledger.rounds });
  ledger.consentedUsd = ledger.spentUsd;
  if (ledger.head?.verdict?.verdict === 'human') ledger.head.voidVerdict = ledger.head.verdict.key;
}

/** Lifts a pause. Without one, it has everything tried again that was given up on at this head. */
export function resume(ledger: Ledger, pull: { base: string; dequeued: { at: number } | null } | null): void {
  const wasHeld = ledger.hold !== null;
  ledger.hold = null;
  ledger.agentLimit = null;
  ledger.setbacks = {};
  ledger.notified = null;
  const { head } = ledger;
  if (wasHeld || !head) return;
  ledger.resumes += 1;
  if (head.verdict?.verdict !== 'approved') head.voidVerdict = head.verdict?.key;
  ledger.branchUpdates = 0;
  ledger.base = pull?.base ?? ledger.base;
  const dequeueSeen = pull?.dequeued?.at ?? head.dequeueSeen;
  const diagnoses = Object.fromEntries(
    Object.entries(head.diagnoses).filter(([, { kind }]) => kind === 'real'),
  );
  const merge = head.merge?.refused === undefined ? head.merge : null;
  ledger.head = { ...head, reviews: {}, isForgiven: true, diagnoses, update: null, merge, dequeueSeen };
}
