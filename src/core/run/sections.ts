// A section is a part of a review that no adapter could parse. The agent may split it into findings, but a person
// still has to read it if the agent finds fewer than the text declares.
import type { FindingRef } from '../pull/finding.js';
import { counted } from '../words.js';
import type { Given, Result } from './actions.js';
import { addEntry, entriesOf, isOpen, moveTo, setOutcome, unchangedEntries } from './entries.js';
import type { Entry, Ledger } from './ledger.js';

export function unparsedNote({ warning = '' }: FindingRef): string {
  return `togreen could not read this part of the review: ${warning}`;
}

export function applyExtraction(
  ledger: Ledger,
  { subject }: Given<'extract'>,
  result: Result<'extract'>,
): void {
  if (result.kind === 'limited') {
    ledger.agentLimit = { until: result.retryAt, reason: result.reason };
    return;
  }
  const [section] = unchangedEntries(ledger, [subject]);
  if (!section) return;
  // There is no second attempt, since an older custom agent fails on this task every time.
  if (result.kind !== 'done') return askPerson(ledger, section, '');

  for (const { finding, text } of result.findings)
    if (!Object.hasOwn(ledger.entries, finding.id)) addEntry(ledger, 'review', finding).text = text;
  if (result.doubt !== null) return askPerson(ledger, section, result.doubt);
  moveTo(section, 'split');
  section.parts = result.findings.map(({ finding }) => finding.id);
  settleSplitSections(ledger);
}

/** Only the ledger knows a section's findings, so the pull request must not record it as settled before they are. */
export function settleSplitSections(ledger: Ledger): void {
  for (const section of entriesOf(ledger, 'split')) {
    const { parts = [] } = section;
    if (parts.flatMap((id) => ledger.entries[id] ?? []).some(isOpen)) continue;
    const found =
      parts.length === 0 ? 'no finding in it' : `${counted(parts.length, 'finding')} in it, all settled`;
    const note = `togreen does not know this part of the review. The agent read it, and found ${found}.`;
    setOutcome(ledger, section, { disposition: 'answered', note, isFinal: true });
  }
}

function askPerson(ledger: Ledger, section: Entry, doubt: string): void {
  const note = `${unparsedNote(section.finding)} ${doubt}`.trim();
  setOutcome(ledger, section, { disposition: 'left_open', note, isFinal: true });
}
