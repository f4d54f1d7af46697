import { TogreenError } from '../errors.js';
import { withMarker } from '../record/marker.js';
import { applyDecision, raiseCap, resume } from '../run/decisions.js';
import { entriesOf, sliceOf } from '../run/entries.js';
import type { Ledger } from '../run/ledger.js';
import { asCap, asDecision } from '../run/payloads.js';
import type { Settings } from '../settings.js';
import type { Snapshot } from '../snapshot.js';
import { quoteCode, quoteLine } from '../texts/quote.js';
import { listed } from '../words.js';
import type { Command } from './commands.js';

const USAGE =
  'The commands are `approve`, `reject`, `done` and `retry` with a finding, `retier` with a finding and a tier, ' +
  '`cap` with a number, `pause`, `resume` and `cancel`.';
/** GitHub's clock and the worker's may differ. */
const CLOCK_SLACK = 60_000;

/** Carries out each new command once, and leaves its acknowledgement for the loop to post. */
export function obeyCommands(ledger: Ledger, snapshot: Snapshot, settings: Settings): void {
  for (const command of snapshot.commands) {
    const { key, by, url, words } = command;
    if (ledger.said.includes(key) || ledger.acknowledgements.some((posting) => posting.key === key)) continue;
    let outcome: string;
    try {
      outcome = obey(ledger, command, snapshot, settings);
    } catch (error) {
      if (!(error instanceof TogreenError)) throw error;
      outcome = `Nothing was done. ${error.message}`;
    }
    const text = `**togreen:** [${quoteCode(words.slice(0, 3).join(' ') || 'help')} by ${quoteLine(by)}](${url}). ${quoteLine(outcome, 1000)}`;
    ledger.acknowledgements.push(withMarker(text, { kind: 'note', key, by }));
  }
}

function obey(ledger: Ledger, command: Command, snapshot: Snapshot, settings: Settings): string {
  const [word = '', ...rest] = command.words;
  const verb = word.toLowerCase();
  if ((verb === 'pause' || verb === 'cancel') && command.at < (ledger.startedAt ?? 0) - CLOCK_SLACK) {
    throw new TogreenError('It was given before this run began.');
  }
  switch (verb) {
    case 'pause':
      ledger.hold = { by: 'person' };
      return 'Paused.';
    case 'resume':
      resume(ledger, snapshot.pull);
      return 'Resumed.';
    case 'cancel':
      ledger.isCancelled = true;
      return 'Cancelled.';
    case 'cap':
      raiseCap(ledger, settings, asCap({ maxRounds: Number(rest[0]) }));
      return `The cap is ${rest[0] ?? ''}.`;
    case 'approve':
      return `Approved ${listed(applyDecision(ledger, { verb, findings: shownDiffs(ledger, command, rest) }), 20)}.`;
    case 'reject':
    case 'done':
    case 'retry':
    case 'retier': {
      const { findings, others } = splitFindings(ledger, command, rest);
      const [tier, text] =
        verb === 'retier' ? [others[0], others.slice(1).join(' ')] : [undefined, others.join(' ')];
      const reason = text || `${command.by} ${verb === 'done' ? 'dealt with it by hand' : 'declined it'}.`;
      const touched = applyDecision(ledger, asDecision({ verb, findings, tier, reason, guidance: text }));
      return `Taken for ${listed(touched, 20)}.`;
    }
    default:
      throw new TogreenError(USAGE);
  }
}

/** The ids at the start, or else the finding of the thread. */
function splitFindings(
  ledger: Ledger,
  { threadId }: Command,
  words: string[],
): { findings: string[]; others: string[] } {
  const names = words.map((word) => word.replaceAll('`', ''));
  const count = names.findIndex((name) => !Object.hasOwn(ledger.entries, name.split('@')[0] ?? ''));
  const named = count === -1 ? names : names.slice(0, count);
  if (named.length > 0) return { findings: named, others: words.slice(named.length) };
  const own = entriesOf(ledger).find(({ finding }) => threadId !== null && finding.threadId === threadId);
  // An unknown first word is reported as the id that it was meant to be.
  return own ? { findings: [own.finding.id], others: words } : { findings: names.slice(0, 1), others: [] };
}

/** An approval covers the diff that the pull request showed when it was given, and no later one. */
function shownDiffs(ledger: Ledger, command: Command, words: string[]): string[] {
  const isAll = /^(--)?all$/i.test(words[0] ?? '');
  const waiting = Object.keys(command.shown).filter((id) => sliceOf(ledger, id)?.approval === 'awaited');
  return (isAll ? waiting : splitFindings(ledger, command, words).findings).map((name) => {
    if (name.includes('@')) return name;
    const leader = (Object.hasOwn(ledger.entries, name) ? ledger.entries[name]?.follows : undefined) ?? name;
    if (Object.hasOwn(command.shown, leader)) return `${name}@${command.shown[leader] ?? ''}`;
    throw new TogreenError(`No diff for ${name} was shown here before this command.`);
  });
}
