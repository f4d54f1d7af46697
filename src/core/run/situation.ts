import { type CiVerdict, isCiGreen, judgeCi } from '../ci/verdict.js';
import { GATE, type GateVerdict } from '../gate/verdict.js';
import type { Settings } from '../settings.js';
import type { Snapshot } from '../snapshot.js';
import { entriesOf, isOpen } from './entries.js';
import { budgetLeft, capOf, type Entry, type HeadState, type Ledger } from './ledger.js';
import { type ReviewStanding, standingOf } from './review-standing.js';
import type { Step } from './step.js';

/** What every rule looks at. Its clock is the time of the last good read, so no time-out precedes one. */
export interface Situation {
  snapshot: Snapshot;
  ledger: Ledger;
  settings: Settings;
  head: HeadState;
  now: number;
  entries: Entry[];
  reviews: ReviewStanding[];
  ci: CiVerdict;
  /** What forbids further fixes and review requests. */
  limit: 'cap' | 'budget' | null;
  isLagging: boolean;
}

export type Rule = (situation: Situation) => Step | null;

export function situationOf(
  snapshot: Snapshot,
  ledger: Ledger,
  head: HeadState,
  settings: Settings,
): Situation {
  const now = snapshot.readAt;
  const circumstances = {
    now,
    since: head.ci.since,
    hasSeenCi: ledger.hasSeenCi,
    hasConflict: snapshot.pull.mergeable === 'conflicting',
    reruns: head.reruns,
  };
  const isSpent = ledger.spentUsd > ledger.consentedUsd && budgetLeft(ledger, settings) <= 0;
  return {
    snapshot,
    ledger,
    settings,
    head,
    now,
    entries: entriesOf(ledger),
    reviews: snapshot.reviewers.map((reviewer) => standingOf(reviewer, head, now, settings.wait)),
    ci: judgeCi(snapshot.ci, circumstances, settings.wait),
    limit: ledger.rounds >= capOf(ledger, settings) ? 'cap' : isSpent ? 'budget' : null,
    isLagging: ledger.lagSince !== null,
  };
}

export function isReviewInFlight({ reviews }: Situation): boolean {
  return reviews.some(({ kind }) => kind === 'wait');
}

/** Every bot and CI has said what it is going to say about this head. */
export function hasHeardAll(situation: Situation): boolean {
  return !isReviewInFlight(situation) && situation.ci.state !== 'pending';
}

/** Until when a diff that waits for approval holds back the round's push and report. */
export function heldUntil({ ledger, settings, now }: Situation): number | null {
  const deadlines = ledger.slices
    .filter(({ approval }) => approval === 'awaited')
    .map(({ preparedAt }) => preparedAt + settings.wait.approval)
    .filter((deadline) => deadline > now);
  return deadlines.length > 0 ? Math.max(...deadlines) : null;
}

/** togreen is to resolve its thread, now or once CI has passed on the fix. */
export function owesResolution(entry: Entry, { threads }: Settings): boolean {
  const isBotThread = entry.finding.threadId !== null && entry.finding.bot !== null;
  return threads === 'evidenced' && isBotThread && !isOpen(entry) && entry.thread === undefined;
}

export function awaitsCi({ outcome }: Entry, { settings, ci, isLagging }: Situation): boolean {
  return outcome?.disposition === 'fixed' && settings.verify.length === 0 && (isLagging || !isCiGreen(ci));
}

/** Threads that togreen resolved and someone opened again. */
export function reopenedThreads({ snapshot, ledger }: Situation): Entry[] {
  return snapshot.findings.flatMap(({ id, isOpen: isThreadOpen }) => {
    const entry = ledger.entries[id];
    return isThreadOpen && entry?.thread === 'resolved' && !isOpen(entry) ? [entry] : [];
  });
}

export function hasNoVerdict({ settings, reviews }: Situation): boolean {
  return settings.reviewers === 'auto' && reviews.length === 0;
}

export function gateVerdict({ head: { verdict, voidVerdict } }: Situation): GateVerdict | undefined {
  return verdict?.key === voidVerdict ? undefined : verdict;
}

/** Where more rounds would change nothing, it is not the cap that a person must deal with. */
export function isStoppedByLimit(situation: Situation): boolean {
  const { limit, reviews, entries, ci, settings } = situation;
  const isGateUnpaid = limit === 'budget' && settings.gate && !gateVerdict(situation);
  const isInTheWay =
    reviews.some(({ kind }) => kind === 'ask') || entries.some(isOpen) || ci.state === 'failed';
  return limit !== null && hasHeardAll(situation) && (isInTheWay || isGateUnpaid);
}

/** A label approves nothing: only the gate's verdict on this very commit does. */
export function isGreen(situation: Situation): boolean {
  return (
    isReadyForGate(situation) && (!situation.settings.gate || gateVerdict(situation)?.verdict === 'approved')
  );
}

export function isReadyForGate(situation: Situation): boolean {
  const { snapshot, reviews, ci, entries, isLagging } = situation;
  return (
    !isLagging &&
    snapshot.pull.mergeable === 'yes' &&
    isCiGreen(ci) &&
    !hasNoVerdict(situation) &&
    reviews.every(({ kind }) => kind === 'landed') &&
    entries.every((entry) => !isOpen(entry)) &&
    reopenedThreads(situation).length === 0
  );
}

/** A person has settled each issue that the gate found on this head. */
export function isOverruledByPerson({ entries, head }: Situation): boolean {
  const issues = entries.filter(({ finding }) => finding.author === GATE && finding.commit === head.sha);
  return issues.length > 0 && issues.every(({ outcome }) => outcome?.isFinal);
}
