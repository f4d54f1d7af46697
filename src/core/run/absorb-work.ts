import type { Settings } from '../settings.js';
import { clockTime, listed, shortSha, unique } from '../words.js';
import type { Fixed, Given, Result, Subject, Worked } from './actions.js';
import { decide, dropSlice, entriesOf, leaveOpen, moveTo, reopen } from './entries.js';
import { judge, route, withPersonsWord } from './judgement.js';
import { addRemark, type Entry, type Ledger } from './ledger.js';
import { notePushed } from './pushed.js';

const AGENT_ATTEMPTS = 2;

export interface Moment {
  ledger: Ledger;
  settings: Settings;
  now: number;
}

export function spend(ledger: Ledger, costUsd: number): void {
  ledger.spentUsd += costUsd;
  ledger.round.costUsd += costUsd;
}

export function absorbAssessments(
  { ledger }: Moment,
  given: Given<'assess'>,
  result: Result<'assess'>,
): void {
  const entries = stillCurrent(ledger, given.subjects);
  if (!isDone(ledger, entries, result)) return;
  for (const entry of entries) {
    const found = result.findings.find(({ id }) => id === entry.finding.id);
    if (found) judge(ledger, entry, found.assessment, found.score);
    else leaveOpen(ledger, entry, 'The agent said nothing about it.');
  }
}

export function absorbFix(moment: Moment, given: Given<'fix'>, result: Result<'fix'>): void {
  const { ledger } = moment;
  if (result.kind === 'stack_lost') {
    ledger.stack = null;
    return;
  }
  const entries = stillCurrent(ledger, given.subjects);
  // A patch is of no use once a person has decided on any part of it.
  if (!isDone(ledger, entries, result) || entries.length < given.subjects.length) return;
  if (result.leftOut.length > 0) {
    addRemark(ledger, `Edits that no finding asked for were left out: ${listed(result.leftOut)}.`);
  }
  const changed = entries.filter(({ finding }) => result.slice?.changes.some(({ id }) => id === finding.id));
  for (const entry of entries.filter((one) => !changed.includes(one))) {
    leaveOpen(ledger, entry, result.unfixed[entry.finding.id] ?? 'The agent did not fix it.');
  }
  if (result.slice) keepSlice(moment, changed, result.slice, result.scores);
}

function keepSlice(
  { ledger, now }: Moment,
  entries: Entry[],
  slice: NonNullable<Fixed['slice']>,
  scores: Fixed['scores'],
): void {
  const rescored = entries.map((entry) => {
    const score = scores[entry.finding.id];
    return { entry, score: score && withPersonsWord(entry, score) };
  });
  const isAuto = rescored.every(({ score }) => score?.tier === 'auto');
  if (!isAuto && entries.length > 1) {
    // An approval is for one finding, and a diff of several says little about each.
    for (const entry of entries) entry.isAlone = true;
    return;
  }
  for (const { entry, score } of rescored) entry.score = score;
  const [first] = entries;
  if (first?.score?.tier === 'human') return route(ledger, first);

  for (const entry of entries) moveTo(entry, 'prepared');
  ledger.slices.push({ ...slice, approval: isAuto ? 'needless' : 'awaited', preparedAt: now });
  if (isAuto && slice.kind !== 'conflict') ledger.stack = slice.tree;
}

export function absorbPush({ ledger, settings }: Moment, given: Given<'push'>, result: Result<'push'>): void {
  if (result.kind === 'verified') {
    for (const slice of ledger.slices) slice.tree = result.trees[slice.key] ?? slice.tree;
  } else if (result.kind === 'pushed') {
    notePushed(ledger, result.commits, settings.verify);
    ledger.lastPush = { from: given.head, to: result.commits.at(-1)?.sha ?? given.head, at: result.at };
  } else {
    const slice = ledger.slices.find(({ key }) => key === result.key);
    if (!slice) return;
    const entries = slice.changes.flatMap(({ id }) => ledger.entries[id] ?? []);
    dropSlice(ledger, slice);
    for (const entry of entries) {
      if (result.kind === 'broken') leaveOpen(ledger, entry, result.reason);
      else if (result.isEmpty) reopen(ledger, entry);
      else
        addRemark(ledger, `A prepared fix no longer applied to ${shortSha(given.head)} and was made anew.`);
    }
  }
}

export function absorbAudit({ ledger }: Moment, _given: Given<'audit'>, { undone }: Result<'audit'>): void {
  if (ledger.head) ledger.head.needsAudit = false;
  ledger.undoneFiles = unique([...ledger.undoneFiles, ...undone.flatMap(({ files }) => files)]);
  for (const entry of entriesOf(ledger, 'decided')) {
    const { commit, undone: isKnown } = entry.outcome ?? {};
    if (entry.kind !== 'review' || commit === undefined || isKnown) continue;
    if (!undone.some(({ sha }) => sha === commit)) continue;
    const note = `A person took back the fix in ${shortSha(commit)}, so togreen does not make it again.`;
    decide(ledger, entry, { disposition: 'left_open', note, commit, undone: true, isFinal: true });
  }
}

export function absorbDeferral(
  { ledger }: Moment,
  { subject }: Given<'defer'>,
  result: Result<'defer'>,
): void {
  for (const entry of stillCurrent(ledger, [subject])) {
    if ('refused' in result) leaveOpen(ledger, entry, `Its issue could not be filed: ${result.refused}`);
    else
      decide(ledger, entry, {
        disposition: 'deferred',
        note: entry.assessment?.approach ?? '',
        issue: result.number,
      });
  }
}

function stillCurrent(ledger: Ledger, subjects: Subject[]): Entry[] {
  return subjects.flatMap(({ finding, revision }) => {
    const entry = ledger.entries[finding.id];
    return entry?.revision === revision ? [entry] : [];
  });
}

/** Deals with every way in which an agent's call can come to nothing. */
function isDone<Done>(
  ledger: Ledger,
  entries: Entry[],
  result: Worked<Done>,
): result is Worked<Done> & Done & { kind: 'done' } {
  spend(ledger, result.costUsd);
  if (result.kind === 'done') return true;
  if (result.kind === 'limited') {
    ledger.agentLimit = { until: result.retryAt, reason: result.reason };
    addRemark(ledger, `The agent was at its usage limit until ${clockTime(result.retryAt)}.`);
    return false;
  }
  for (const entry of entries) {
    entry.failures += 1;
    if (result.kind === 'refused' || entry.failures >= AGENT_ATTEMPTS)
      leaveOpen(ledger, entry, result.reason);
  }
  return false;
}
