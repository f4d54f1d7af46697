import type { FindingRef } from '../finding.js';
import { recordedFor } from '../record/dispositions.js';
import type { Recorded, Reported } from '../record/marker.js';
import type { PullRecord } from '../record/record.js';
import type { Sighting, Snapshot } from '../snapshot.js';
import { unique } from '../words.js';
import { addEntry } from './entries.js';
import type { Entry, Ledger } from './ledger.js';

/** Fills a new run's ledger from the pull request, so that it goes on where the last run stopped. */
export function recover(ledger: Ledger, snapshot: Snapshot): void {
  const { record } = snapshot;
  ledger.rounds = record.reportedRounds;
  ledger.trivialRounds = record.trivialRounds;
  ledger.spentUsd = record.spentUsd;
  ledger.consentedUsd = record.consentedUsd;
  ledger.hasHoldLabel = record.verdicts.at(-1)?.verdict === 'human';
  ledger.overrides = [...record.overrides, ...ledger.overrides];

  for (const sighting of snapshot.findings) {
    const recorded = recordedFor(record, sighting.id);
    if (!recorded) continue;
    const entry = restore(ledger, snapshot, refOf(sighting), recorded);
    entry.text = sighting.text;
    entry.guidance = sighting.guidance?.text;
    const wasClosedByReviewer = recorded.disposition === 'left_open' && !recorded.undone;
    if (sighting.threadId !== null && !sighting.isOpen && !wasClosedByReviewer) entry.thread = 'resolved';
  }
  for (const reported of Object.values(record.reported)) {
    if (Object.hasOwn(ledger.entries, reported.id)) continue;
    restore(ledger, snapshot, vanished(reported, snapshot.pull.url), reported);
  }
  const undone = Object.values(ledger.entries).filter(({ outcome }) => outcome?.undone);
  ledger.undoneFiles = unique(undone.flatMap(({ finding }) => finding.path ?? []));
}

/** Counts a push that no slice accounts for: an earlier run's, or one whose answer was lost. */
export function catchUpOnRounds(ledger: Ledger, record: PullRecord): void {
  if (record.rounds <= ledger.rounds) return;
  const unknown = record.commits.filter(({ round }) => round > ledger.rounds);
  ledger.round.commits.push(...unknown.map(({ sha, subject }) => ({ sha, subject })));
  ledger.round.counts = true;
  ledger.rounds = record.rounds;
}

export function refOf(sighting: Sighting): FindingRef {
  const { isOpen: _isOpen, isOwed: _isOwed, text: _text, guidance: _guidance, ...finding } = sighting;
  return finding;
}

function restore(ledger: Ledger, { record }: Snapshot, finding: FindingRef, recorded: Recorded): Entry {
  const { key, disposition, round, commit, issue, undone, heard, tier } = recorded;
  const fix = record.commits.find(({ sha }) => sha === commit);
  const note = fix?.summaries[finding.id] ?? fix?.subject ?? 'As answered on the pull request.';
  const isGone = finding.hidden && finding.commit === null && disposition === 'left_open';
  const entry = addEntry(ledger, 'review', finding);
  entry.stage = 'decided';
  entry.heard = heard;
  entry.recordedTier = tier;
  entry.repliedKey = record.replied[finding.id]?.key;
  entry.reportedKey = record.reported[finding.id]?.key;
  entry.outcome = {
    key,
    disposition,
    round,
    commit,
    issue,
    undone,
    note: undone ? 'A person took the fix back.' : note,
    isFinal: undone === true || isGone || finding.warning !== undefined,
    // No head is known, so one that was left open is assessed again.
    head: null,
  };
  return entry;
}

function vanished({ id, bot, path, line, fingerprint }: Reported, url: string): FindingRef {
  const unknown = { threadId: null, severity: null, remedy: null, commit: null };
  const title = 'A finding that is no longer on the pull request';
  return {
    ...unknown,
    id,
    bot,
    author: bot ?? 'a reviewer',
    path,
    line,
    fingerprint,
    title,
    url,
    hidden: true,
  };
}
