// Red CI and a merge conflict are tracked as ledger entries, like findings. This file adds and removes those entries.
import type { FindingRef } from '../pull/finding.js';
import { keyOf } from '../hash.js';
import type { Settings } from '../settings.js';
import type { Snapshot } from '../pull/snapshot.js';
import { listed } from '../words.js';
import { ciStateOf, earlierAnswer, realFailures } from './ci-state.js';
import { addEntry, setOutcome, dropPreparedFixOf, entriesOf, isOpen, leaveOpen } from './entries.js';
import type { Entry, HeadState, Ledger } from './ledger.js';
import { needsRebase } from './linear-history.js';

/**
 * Whether a person has declined the fix for red CI or a conflict. That holds for the whole head, even after a rerun.
 */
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
  const state = ciStateOf(snapshot, ledger, head, settings);
  const failures = realFailures(state);
  const names = failures.map(({ name }) => name);
  const ci = ownFinding(
    `ci-${keyOf(head.sha, ...names)}`,
    `CI fails: ${listed(names)}`,
    failures[0]?.url ?? pull.url,
  );
  const added = track(ledger, 'ci', failures.length > 0 ? ci : null);
  if (added && settings.onRedCi === 'ask')
    leaveOpen(ledger, added, 'onRedCi is ask, so it goes to a person.');
  const answers = failures.map((check) => earlierAnswer(check, state));
  if (added && answers.every((answer) => answer !== undefined))
    leaveOpen(ledger, added, `It may be a flake, which a rerun would show. ${answers[0] ?? ''}`);

  if (needsRebase(snapshot, settings)) {
    track(ledger, 'conflict', null);
    return;
  }
  // While GitHub has not worked out mergeability, a conflict is neither added nor removed.
  if (pull.mergeable === 'unknown') return;
  const conflict = ownFinding(`base-${keyOf(head.sha)}`, `The branch conflicts with ${pull.base}`, pull.url);
  track(ledger, 'conflict', pull.mergeable === 'conflicting' ? conflict : null);
}

/** Makes the ledger's entries of this kind match the present problem. Returns the entry if it is new. */
function track(ledger: Ledger, kind: Entry['kind'], present: FindingRef | null): Entry | null {
  if (isDeclined(ledger, kind)) return null;
  const gone = entriesOf(ledger).filter(
    (entry) =>
      entry.kind === kind &&
      entry.finding.id !== present?.id &&
      (entry.outcome?.commit === undefined || isOpen(entry)),
  );
  for (const entry of gone) {
    dropPreparedFixOf(ledger, entry);
    Reflect.deleteProperty(ledger.entries, entry.finding.id);
  }
  if (!present) return null;
  const known = ledger.entries[present.id];
  if (!known) return addEntry(ledger, kind, present);
  // The id names the head, so the branch is back where it was before this repair.
  if (known.outcome?.disposition === 'fixed') {
    const note = 'A person took back the fix, so togreen does not make it again.';
    setOutcome(ledger, known, {
      disposition: 'left_open',
      note,
      commit: known.outcome.commit,
      undone: true,
      isFinal: true,
    });
  }
  return null;
}

/** A finding that togreen raises itself. */
export function ownFinding(id: string, title: string, url: string): FindingRef {
  const nowhere = { path: null, line: null, threadId: null, severity: null, remedy: null, commit: null };
  return { ...nowhere, id, title, url, bot: null, author: 'togreen', hidden: true, fingerprint: id };
}
