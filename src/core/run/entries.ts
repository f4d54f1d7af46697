import { type FindingRef, isSettled, type Tier } from '../finding.js';
import { outcomeKey } from '../record/dispositions.js';
import { type Entry, type Ledger, roundOf, type Slice, type Verdict } from './ledger.js';

export function entriesOf(ledger: Ledger, stage?: Entry['stage']): Entry[] {
  const all = Object.values(ledger.entries);
  return stage ? all.filter((entry) => entry.stage === stage) : all;
}

export function addEntry(ledger: Ledger, kind: Entry['kind'], finding: FindingRef): Entry {
  const entry: Entry = { kind, finding, stage: firstStage(kind), revision: 0, failures: 0 };
  ledger.entries[finding.id] = entry;
  return entry;
}

export function isOpen(entry: Entry): boolean {
  return !isSettled(entry.outcome?.disposition);
}

export function tierOf(entry: Entry): Tier | null {
  return entry.score?.tier ?? entry.chosenTier ?? entry.recordedTier ?? null;
}

export function sliceOf(ledger: Ledger, id: string): Slice | undefined {
  return ledger.slices.find(({ changes }) => changes.some((change) => change.id === id));
}

export function moveTo(entry: Entry, stage: Entry['stage']): void {
  entry.stage = stage;
  entry.failures = 0;
  entry.revision += 1;
  delete entry.outcome;
}

export function decide(ledger: Ledger, entry: Entry, verdict: Verdict): void {
  dropSliceOf(ledger, entry);
  moveTo(entry, 'decided');
  const key = outcomeKey(entry.finding.id, verdict, entry.heard);
  entry.outcome = { ...verdict, key, round: roundOf(ledger), head: ledger.head?.sha ?? null };
  if (!isOpen(entry)) {
    delete entry.text;
    delete entry.follows;
  }
}

export function leaveOpen(ledger: Ledger, entry: Entry, note: string): void {
  decide(ledger, entry, { disposition: 'left_open', note });
}

/** Back to the start, with whatever guidance it has now. */
export function reopen(ledger: Ledger, entry: Entry): void {
  dropSliceOf(ledger, entry);
  moveTo(entry, firstStage(entry.kind));
  delete entry.follows;
  delete entry.assessment;
  delete entry.score;
}

/** Its other findings are fixed anew. */
export function dropSlice(ledger: Ledger, slice: Slice): void {
  ledger.slices = ledger.slices.filter((other) => other !== slice);
  ledger.stack = null;
  for (const { id } of slice.changes) {
    const entry = ledger.entries[id];
    if (entry?.stage === 'prepared') moveTo(entry, 'accepted');
  }
}

export function dropSliceOf(ledger: Ledger, entry: Entry): void {
  const slice = entry.stage === 'prepared' ? sliceOf(ledger, entry.finding.id) : undefined;
  if (slice) dropSlice(ledger, slice);
}

function firstStage(kind: Entry['kind']): Entry['stage'] {
  return kind === 'review' ? 'collected' : 'accepted';
}
