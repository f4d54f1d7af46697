// What the steps of a fix change in the ledger: the agent edits, `verify` runs, and the commit is pushed.
import type { Check } from '../../pull/ci/checks.js';
import { listed, oneLine, shortSha, unique } from '../../words.js';
import type { CommandFailure, FixResult, Given, UnusableFix } from '../actions.js';
import {
  setOutcome,
  dropPreparedFix,
  entriesOf,
  leaveOpen,
  moveTo,
  reopen,
  unchangedEntries,
} from '../entries.js';
import { routeByTier, withPersonsTier } from '../assessments.js';
import { failureKey } from '../ci-state.js';
import { addRemark, type Entry, type Ledger } from '../ledger.js';
import { notePushed } from '../pushed.js';
import { failureSentence } from '../texts/command-failure.js';
import { applyAgentFailure } from './agent-results.js';
import type { Apply, StepContext } from './context.js';

const KEPT_FLAKES = 50;
const LONGEST_ANSWER = 300;

export const applyFix: Apply<'fix'> = (context, { subjects, prefix, goal, refused }, result) => {
  const { ledger, settings } = context;
  if (result.kind === 'stack_lost') {
    ledger.stack = null;
    return;
  }
  const entries = unchangedEntries(ledger, subjects);
  if (result.kind === 'limited') return applyAgentFailure(ledger, entries, result);
  const previous = ledger.unverified;
  ledger.unverified = null;
  const isNew = result.kind === 'done' && result.slice && result.slice.digest !== previous?.slice.digest;
  if (refused && !isNew) return dropFailingFix(ledger, entries, refused.failure);
  if (result.kind !== 'done') return applyAgentFailure(ledger, entries, result);
  // A patch is of no use once a person has decided on any part of it.
  if (entries.length < subjects.length) return;

  const { slice, scores, unfixed, leftOut } = result;
  if (goal.kind === 'ci' && slice === null) return notePossibleFlake(ledger, entries, goal.checks, unfixed);
  if (slice === null || settings.verify.length === 0) return applyVerifiedFix(context, entries, result);
  ledger.unverified = {
    ...{ slice, scores, unfixed, leftOut, prefix, goal },
    subjects: subjects.map(({ finding: { id }, revision }) => ({ finding: { id }, revision })),
    isSecondAttempt: refused !== undefined,
    failure: null,
  };
};

export const applyVerify: Apply<'verify'> = (context, _given, result) => {
  const { ledger } = context;
  const fix = ledger.unverified;
  if (result.kind === 'stack_lost') ledger.stack = null;
  if (result.kind === 'stack_lost' || !fix) return;
  const entries = unchangedEntries(ledger, fix.subjects);
  ledger.unverified = null;
  if (entries.length < fix.subjects.length) return;

  if (result.kind === 'passed') {
    applyVerifiedFix(context, entries, { ...fix, slice: { ...fix.slice, tree: result.tree } });
  } else if (result.kind === 'stale') {
    addRemark(ledger, 'A fix no longer applied when it was to be verified, and was made anew.');
  } else if (result.failsWithoutFix) {
    const reason = `verify fails without any fix, so none can be checked. ${failureSentence(result.failure)}`;
    for (const entry of entries) leaveOpen(ledger, entry, reason);
  } else if (fix.isSecondAttempt) {
    dropFailingFix(ledger, entries, result.failure);
  } else {
    ledger.unverified = { ...fix, failure: result.failure };
  }
};

/** The next read adds the entry again, unless the checks get a rerun first. */
function notePossibleFlake(
  ledger: Ledger,
  entries: Entry[],
  checks: Check[],
  unfixed: FixResult['unfixed'],
): void {
  const answer = oneLine(Object.values(unfixed).join(' '), LONGEST_ANSWER);
  const flakes = checks.map((check) => ({ evidence: failureKey(check, ledger.head), answer }));
  ledger.possibleFlakes = [...flakes, ...ledger.possibleFlakes].slice(
    0,
    Math.max(flakes.length, KEPT_FLAKES),
  );
  for (const { finding } of entries) Reflect.deleteProperty(ledger.entries, finding.id);
}

function dropFailingFix(ledger: Ledger, entries: Entry[], failure: CommandFailure): void {
  const reason = `The fix did not pass verify and was dropped. ${failureSentence(failure)}`;
  for (const entry of entries) leaveOpen(ledger, entry, reason);
}

function applyVerifiedFix(
  context: StepContext,
  entries: Entry[],
  { slice, scores, unfixed, leftOut }: FixResult,
): void {
  const { ledger } = context;
  if (leftOut.length > 0)
    addRemark(ledger, `Edits that no finding asked for were left out: ${listed(leftOut)}.`);
  const changed = entries.filter(({ finding }) => slice?.changes.some(({ id }) => id === finding.id));
  for (const entry of entries.filter((one) => !changed.includes(one))) {
    leaveOpen(ledger, entry, unfixed[entry.finding.id] ?? 'The agent did not fix it.');
  }
  if (slice) addPreparedFix(context, changed, slice, scores);
}

function addPreparedFix(
  { ledger, now }: StepContext,
  entries: Entry[],
  slice: NonNullable<FixResult['slice']>,
  scores: FixResult['scores'],
): void {
  const rescored = entries.map((entry) => {
    const score = scores[entry.finding.id];
    return { entry, score: score && withPersonsTier(entry, score) };
  });
  const isAuto = rescored.every(({ score }) => score?.tier === 'auto');
  if (!isAuto && entries.length > 1) {
    // An approval is for one finding, and a diff of several says little about each.
    for (const entry of entries) entry.isAlone = true;
    return;
  }
  for (const { entry, score } of rescored) entry.score = score;
  const [first] = entries;
  if (first?.score?.tier === 'human') return routeByTier(ledger, first);

  for (const entry of entries) moveTo(entry, 'prepared');
  ledger.slices.push({ ...slice, approval: isAuto ? 'needless' : 'awaited', preparedAt: now });
  if (isAuto && slice.kind !== 'conflict') ledger.stack = slice.tree;
}

export function beginPush({ ledger }: StepContext, { head }: Given<'push'>, { ci }: { ci: string }): void {
  ledger.round.answers = { head, ci };
}

export const applyPush: Apply<'push'> = ({ ledger, settings }, { head }, result) => {
  if (result.kind === 'pushed') {
    notePushed(ledger, result.commits, settings.verify);
    ledger.lastPush = { from: head, to: result.commits.at(-1)?.sha ?? head, at: result.at };
  } else if (result.kind === 'unverified') {
    for (const slice of ledger.slices) slice.needsVerify = result.keys.includes(slice.key);
  } else {
    dropUnusable(ledger, head, result);
  }
};

export const applyReverify: Apply<'reverify'> = ({ ledger }, { head }, result) => {
  if (result.kind !== 'passed') return dropUnusable(ledger, head, result);
  const slice = ledger.slices.find(({ key }) => key === result.key);
  if (slice) Object.assign(slice, { tree: result.tree, needsVerify: false });
};

function dropUnusable(ledger: Ledger, head: string, result: UnusableFix): void {
  const slice = ledger.slices.find(({ key }) => key === result.key);
  if (!slice) return;
  const entries = slice.changes.flatMap(({ id }) => ledger.entries[id] ?? []);
  dropPreparedFix(ledger, slice);
  for (const entry of entries) {
    if (result.kind === 'broken')
      leaveOpen(
        ledger,
        entry,
        `The fix no longer passes verify and was dropped. ${failureSentence(result.failure)}`,
      );
    else if (result.isEmpty) reopen(ledger, entry);
    else addRemark(ledger, `A prepared fix no longer applied to ${shortSha(head)} and was made anew.`);
  }
}

export const applyAudit: Apply<'audit'> = ({ ledger }, _given, { undone }) => {
  if (ledger.head) ledger.head.needsAudit = false;
  ledger.undoneFiles = unique([...ledger.undoneFiles, ...undone.flatMap(({ files }) => files)]);
  for (const entry of entriesOf(ledger, 'decided')) {
    const { commit, undone: isKnown } = entry.outcome ?? {};
    if (entry.kind !== 'review' || commit === undefined || isKnown) continue;
    if (!undone.some(({ sha }) => sha === commit)) continue;
    const note = `A person took back the fix in ${shortSha(commit)}, so togreen does not make it again.`;
    setOutcome(ledger, entry, { disposition: 'left_open', note, commit, undone: true, isFinal: true });
  }
};
