import { type Posting, type Recorded, withMarker } from '../record/marker.js';
import { tierOf } from '../run/entries.js';
import type { Entry, Outcome } from '../run/ledger.js';
import type { Settings } from '../settings.js';
import { arithmeticOf } from '../triage/tiers.js';
import { listed, shortSha } from '../words.js';
import { quoteCode, quoteLine } from './quote.js';

const NOTE_LENGTH = 1500;

export function replyTo(entry: Entry, outcome: Outcome, settings: Settings): Posting {
  const paragraphs = [outcomeSentence(outcome, NOTE_LENGTH), ...details(entry, outcome, settings)];
  return withMarker(paragraphs.join('\n\n'), { kind: 'reply', ...recordedOf(entry, outcome) });
}

export function recordedOf(
  entry: Entry,
  { key, disposition, round, commit, issue, undone }: Outcome,
): Recorded {
  const { finding, heard } = entry;
  return {
    id: finding.id,
    key,
    disposition,
    round,
    tier: tierOf(entry) ?? undefined,
    commit,
    issue,
    undone,
    heard,
  };
}

export function outcomeSentence(outcome: Outcome, length: number): string {
  const { disposition, commit, issue, see, undone } = outcome;
  const note = quoteLine(outcome.note, length);
  const earlier = see === undefined ? '' : ` This was raised before: ${see}`;
  switch (disposition) {
    case 'fixed':
      return `Fixed in ${shortSha(commit ?? '')}: ${note}`;
    case 'deferred':
      return `Filed as #${issue ?? ''}.${earlier}`;
    case 'answered':
      return `Already dealt with: ${note}`;
    case 'resolved_with_evidence':
      return `No longer applies: ${note}`;
    case 'rejected':
      return `Declined: ${note}${earlier}`;
    case 'resolved_by_reviewer':
      return 'Its thread was closed by someone else.';
    case 'left_open':
      return commit !== undefined && !undone
        ? `Partly fixed in ${shortSha(commit)}, and left open: ${note}`
        : `Left open for a person: ${note}`;
  }
}

function details({ score, assessment, finding }: Entry, outcome: Outcome, { verify }: Settings): string[] {
  if (outcome.disposition === 'fixed') {
    const commands = outcome.checkedBy ?? verify;
    return [commands.length > 0 ? `Checked by ${listed(commands.map(quoteCode))}.` : 'CI checks this fix.'];
  }
  if (outcome.disposition !== 'left_open') return [];
  const questions = (assessment?.questions ?? []).slice(0, 5).map((question) => `- ${quoteLine(question)}`);
  const isBlocking = score?.tier === 'human' && outcome.commit === undefined;
  const unclear =
    questions.length > 0 ? `Unclear:\n${questions.join('\n')}` : 'Unclear: which concrete change is wanted.';
  return [
    ...(isBlocking ? [`Score: ${arithmeticOf(score)}.`] : []),
    ...(isBlocking || questions.length > 0 ? [unclear] : []),
    `A reply here from someone with write access is taken as guidance. Its id is \`${finding.id}\`.`,
  ];
}
