import { hasLabel } from '../gate/verdict.js';
import { keyOf } from '../hash.js';
import { obeyCommands } from '../inbox/obey.js';
import { type Settings, SEVERITIES } from '../settings.js';
import type { Sighting, Snapshot } from '../snapshot.js';
import { unique } from '../words.js';
import { mergeDuplicates, syncFollowers } from './duplicates.js';
import { addEntry, decide, entriesOf, isOpen, reopen } from './entries.js';
import { type Entry, type HeadState, type Ledger, newHead } from './ledger.js';
import { isBranchLeft } from './left-branch.js';
import { notePushed } from './pushed.js';
import { catchUpOnRounds, recover, refOf } from './recover.js';
import { trackRepairs } from './repairs.js';

const LONGEST_STALE_READ = 60_000;

/** Brings the ledger up to a fresh read of GitHub. Doing so twice changes nothing. */
export function reconcile(ledger: Ledger, snapshot: Snapshot, settings: Settings): void {
  const { pull, readAt, record } = snapshot;
  // A part of the record may be on a page that was not read.
  if (snapshot.truncated.length > 0) return;
  ledger.base ??= pull.base;
  ledger.said = unique([...ledger.said, ...record.said]);
  ledger.lagSince = isLagging(ledger, snapshot, settings) ? (ledger.lagSince ?? readAt) : null;
  const isNewRun = ledger.startedAt === null;
  if (isNewRun) {
    // The commits of an old head may lack the last run's push, so the record is not whole yet.
    ledger.head = ledger.lagSince === null ? null : newHead(pull.head, readAt, true);
    if (ledger.head) return;
    recover(ledger, snapshot);
    for (const owed of snapshot.findings.filter(({ isOwed }) => isOwed)) trackOpen(ledger, owed, settings);
    ledger.startedAt = readAt;
  }
  ledger.hasHoldLabel &&= hasLabel(pull.labels, settings.labels.human);
  notePushed(ledger, record.commits, settings.verify);
  catchUpOnRounds(ledger, record);
  ledger.pushed = unique([...ledger.pushed, ...record.pushed, ...ledger.round.commits.map(({ sha }) => sha)]);

  if (ledger.head === null || (ledger.head.sha !== pull.head && ledger.lagSince === null)) {
    ledger.head = moveHead(ledger, snapshot);
  }
  if (isNewRun && isBranchLeft(pull, record, settings)) ledger.head.merge = { at: readAt };
  if (ledger.lagSince === null && ledger.lastPush?.from === pull.head) {
    // The branch is back where it was before the push, so a person has taken that away.
    ledger.head.needsAudit = true;
    ledger.lastPush = null;
  }
  trackFindings(ledger, snapshot, settings);
  if (ledger.lagSince === null) {
    trackReviews(ledger.head, snapshot);
    trackCi(ledger, ledger.head, snapshot);
    trackRepairs(ledger, ledger.head, snapshot, settings);
    trackMergeBox(ledger.head, snapshot);
    ledger.head.verdict = record.verdicts.findLast(({ sha }) => sha === pull.head);
  }
  obeyCommands(ledger, snapshot, settings);
}

function isLagging({ lastPush }: Ledger, { pull, readAt }: Snapshot, { wait }: Settings): boolean {
  if (pull.branchTip !== null && pull.branchTip !== pull.head) return true;
  const grace = Math.min(LONGEST_STALE_READ, wait.checks);
  return lastPush?.from === pull.head && readAt - lastPush.at < grace;
}

function moveHead(ledger: Ledger, { pull, readAt }: Snapshot): HeadState {
  const isOurs = ledger.lastPush?.to === pull.head || ledger.round.commits.at(-1)?.sha === pull.head;
  ledger.stack = null;
  ledger.notified = null;
  ledger.slices = ledger.slices.filter(({ kind }) => kind === 'review');
  const kept = entriesOf(ledger).filter((entry) => entry.kind === 'review' || entry.outcome?.commit);
  ledger.entries = Object.fromEntries(kept.map((entry) => [entry.finding.id, entry]));
  if (!isOurs) for (const entry of kept.filter(isOvertaken)) reopen(ledger, entry);
  // A new run does not know what the last one had found taken back.
  return newHead(pull.head, readAt, !isOurs || ledger.head === null);
}

/** Someone else's push may have broken what an answer relies on, if that answer is not out yet. */
function isOvertaken({ outcome, repliedKey, reportedKey }: Entry): boolean {
  const restsOnCode =
    outcome?.disposition === 'answered' || outcome?.disposition === 'resolved_with_evidence';
  return restsOnCode && !outcome.isFinal && repliedKey !== outcome.key && reportedKey !== outcome.key;
}

function trackFindings(ledger: Ledger, snapshot: Snapshot, settings: Settings): void {
  const open = snapshot.findings.filter((sighting) => sighting.isOpen);
  for (const sighting of open) trackOpen(ledger, sighting, settings);

  const openIds = new Set(open.map(({ id }) => id));
  for (const entry of entriesOf(ledger)) {
    const isClosed = entry.finding.threadId !== null && !openIds.has(entry.finding.id);
    if (!isClosed || entry.thread === 'resolved') continue;
    if (isOpen(entry)) {
      decide(ledger, entry, { disposition: 'resolved_by_reviewer', note: 'Its thread was closed.' });
    }
    entry.thread = 'resolved';
  }
  mergeDuplicates(ledger);
  syncFollowers(ledger);
}

function trackOpen(ledger: Ledger, sighting: Sighting, { minSeverity }: Settings): void {
  const known = ledger.entries[sighting.id];
  const entry = known ?? addEntry(ledger, 'review', refOf(sighting));
  entry.finding = refOf(sighting);
  if (isOpen(entry)) entry.text = sighting.text;

  const { guidance, warning, severity } = sighting;
  const hasNewWord = guidance !== undefined && guidance.heard !== entry.heard;
  if (hasNewWord) {
    entry.heard = guidance.heard;
    entry.guidance = guidance.text;
  }
  if (known && (hasNewWord || entry.outcome?.disposition === 'resolved_by_reviewer')) {
    reopen(ledger, entry);
    delete entry.thread;
  }
  if (known || hasNewWord) return;

  if (warning !== undefined) {
    const note = `togreen could not read this part of the review: ${warning}`;
    decide(ledger, entry, { disposition: 'left_open', note, isFinal: true });
  } else if (severity !== null && SEVERITIES.indexOf(severity) < SEVERITIES.indexOf(minSeverity)) {
    const note = `Its reviewer rates it ${severity}, below this repository's minSeverity of ${minSeverity}.`;
    decide(ledger, entry, { disposition: 'rejected', note });
  }
}

/** A review that runs again on the same commit gets its full time, and its own retry. */
function trackReviews(head: HeadState, { reviewers, readAt }: Snapshot): void {
  for (const { bot, progress } of reviewers) {
    const { state } = progress;
    const watch = head.reviews[bot] ?? { since: readAt, asks: 0, retries: 0 };
    const hasStarted = state === 'running' && watch.state !== undefined && watch.state !== 'running';
    head.reviews[bot] =
      watch.state === 'landed' && state !== 'landed'
        ? { since: readAt, asks: watch.asks, retries: 0, state }
        : { ...watch, since: hasStarted ? readAt : watch.since, state };
  }
}

function trackCi(ledger: Ledger, head: HeadState, { ci, readAt }: Snapshot): void {
  const signature = keyOf(ci.passed, ...ci.others.map(({ key, state }) => key + state));
  if (head.ci.signature !== signature) head.ci = { signature, since: readAt };
  ledger.hasSeenCi ||= ci.passed + ci.others.length > 0;
}

/** GitHub works out the merge box in the background, so a puzzling answer gets time to pass. */
function trackMergeBox(head: HeadState, { pull, blockers, readAt }: Snapshot): void {
  head.unknownSince = pull.mergeable === 'unknown' ? (head.unknownSince ?? readAt) : undefined;
  head.blockedSince = blockers.some(({ kind }) => kind === 'ruleset')
    ? (head.blockedSince ?? readAt)
    : undefined;
}
