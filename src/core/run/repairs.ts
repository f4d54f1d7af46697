import type { Check } from '../ci/reading.js';
import type { FindingRef } from '../finding.js';
import { keyOf } from '../hash.js';
import type { Settings } from '../settings.js';
import type { Snapshot } from '../snapshot.js';
import { listed } from '../words.js';
import { addEntry, decide, dropSliceOf, entriesOf, isOpen, leaveOpen } from './entries.js';
import type { Entry, HeadState, Ledger } from './ledger.js';

export function realFailures(head: HeadState, { ci }: Snapshot): Check[] {
  return ci.others.filter(({ key, state }) => state === 'failed' && head.diagnoses[key]?.kind === 'real');
}

/** A person's word on red CI or a conflict holds for the whole head, also through a rerun. */
export function isDeclined(ledger: Ledger, kind: Entry['kind']): boolean {
  return entriesOf(ledger).some(
    (entry) =>
      entry.kind === kind &&
      entry.outcome?.head === ledger.head?.sha &&
      entry.outcome?.commit === undefined &&
      !isOpen(entry),
  );
}

/** Red CI and a conflict each have an entry for as long as they last. */
export function trackRepairs(ledger: Ledger, head: HeadState, snapshot: Snapshot, settings: Settings): void {
  const { pull } = snapshot;
  const failures = realFailures(head, snapshot);
  const names = failures.map(({ name }) => name);
  const ci = repair(
    `ci-${keyOf(head.sha, ...names)}`,
    `CI fails: ${listed(names)}`,
    failures[0]?.url ?? pull.url,
  );
  const added = track(ledger, 'ci', failures.length > 0 ? ci : null);
  if (added && settings.onRedCi === 'ask')
    leaveOpen(ledger, added, 'onRedCi is ask, so it goes to a person.');

  // Unknown mergeability is neither answer.
  if (pull.mergeable === 'unknown') return;
  const conflict = repair(`base-${keyOf(head.sha)}`, `The branch conflicts with ${pull.base}`, pull.url);
  track(ledger, 'conflict', pull.mergeable === 'conflicting' ? conflict : null);
}

/** Returns the entry if it is new. */
function track(ledger: Ledger, kind: Entry['kind'], present: FindingRef | null): Entry | null {
  if (isDeclined(ledger, kind)) return null;
  const gone = entriesOf(ledger).filter(
    (entry) =>
      entry.kind === kind &&
      entry.finding.id !== present?.id &&
      (entry.outcome?.commit === undefined || isOpen(entry)),
  );
  for (const entry of gone) {
    dropSliceOf(ledger, entry);
    Reflect.deleteProperty(ledger.entries, entry.finding.id);
  }
  if (!present) return null;
  const known = ledger.entries[present.id];
  if (!known) return addEntry(ledger, kind, present);
  // The id names the head, so the branch is back where it was before this repair.
  if (known.outcome?.disposition === 'fixed') {
    const note = 'A person took back the fix, so togreen does not make it again.';
    decide(ledger, known, {
      disposition: 'left_open',
      note,
      commit: known.outcome.commit,
      undone: true,
      isFinal: true,
    });
  }
  return null;
}

function repair(id: string, title: string, url: string): FindingRef {
  const nowhere = { path: null, line: null, threadId: null, severity: null, remedy: null, commit: null };
  return { ...nowhere, id, title, url, bot: null, author: 'togreen', hidden: true, fingerprint: id };
}
