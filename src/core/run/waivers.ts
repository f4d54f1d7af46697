// A check that was skipped or never came may not be needed. A ledger entry lets a person say so with `togreen done`.
import { keyOf } from '../hash.js';
import { doubtsText } from '../pull/ci/verdict.js';
import type { Snapshot } from '../pull/snapshot.js';
import type { Settings } from '../settings.js';
import { listed, unique } from '../words.js';
import { ciStateOf } from './ci-state.js';
import { addEntry, entriesOf, isOpen, leaveOpen } from './entries.js';
import type { HeadState, Ledger } from './ledger.js';
import { ownFinding } from './repairs.js';

export function trackWaivers(ledger: Ledger, head: HeadState, snapshot: Snapshot, settings: Settings): void {
  const waivers = entriesOf(ledger).filter(({ kind }) => kind === 'waiver');
  for (const entry of waivers.filter(({ outcome }) => outcome?.disposition !== 'left_open')) {
    // Only `retry` makes the entry open without leaving it to a person.
    const decision = isOpen(entry) ? 'needed' : 'waived';
    for (const key of entry.checkKeys ?? []) head.decidedChecks = { ...head.decidedChecks, [key]: decision };
  }

  const { undecided } = ciStateOf(snapshot, ledger, head, settings).ci;
  const checkKeys = unique(undecided.map(({ key }) => key));
  const id = `checks-${keyOf(head.sha, ...checkKeys)}`;
  for (const { finding, outcome } of waivers.filter(isOpen))
    if (finding.id !== id || outcome === undefined) Reflect.deleteProperty(ledger.entries, finding.id);
  if (undecided.length === 0 || ledger.entries[id]) return;

  const hasNoneRun = snapshot.ci.passed === 0 && snapshot.ci.others.every(({ state }) => state !== 'failed');
  const title = hasNoneRun
    ? 'No check ran'
    : `No verdict from ${listed(unique(undecided.map(({ name }) => name)), 3)}`;
  const entry = addEntry(ledger, 'waiver', ownFinding(id, title, undecided[0]?.url ?? snapshot.pull.url));
  const note = [
    `${doubtsText(undecided)}.`,
    `To go on without it, run \`togreen done <pr> ${id}\`.`,
    undecided.some(({ state }) => state === 'failed') && '`togreen retry` has the failure fixed instead.',
    !undecided.some(({ isRequired }) => isRequired) &&
      'The setting `ignoreChecks` leaves a check out for good.',
  ];
  entry.checkKeys = checkKeys;
  leaveOpen(ledger, entry, note.filter(Boolean).join(' '));
}
