import { numberOf } from '../../facts.js';
import { placeOf } from '../../finding.js';
import { commitMessage } from '../../texts/commit.js';
import { planSlices } from '../../triage/slices.js';
import { counted, listed, unique } from '../../words.js';
import type { FixOrder, Subject } from '../actions.js';
import { isPrecedent } from '../duplicates.js';
import { tierOf } from '../entries.js';
import { budgetLeft, type Entry, type Slice } from '../ledger.js';
import { realFailures } from '../repairs.js';
import { hasRoomTo } from '../room.js';
import { hasHeardAll, heldUntil, type Situation } from '../situation.js';
import { act, type Step } from '../step.js';

const FINDINGS_PER_CALL = 10;
const MOST_PRECEDENTS = 100;

export function auditFixes({ head, ledger, snapshot, isLagging }: Situation): Step | null {
  if (!head.needsAudit || isLagging) return null;
  const commits = unique([...ledger.pushed, ...snapshot.record.commits.map(({ sha }) => sha)]);
  if (commits.length === 0) return null;
  return act('audit', 'checking that earlier fixes are still there', { head: head.sha, commits });
}

export function assessFindings(situation: Situation): Step | null {
  const { entries, head } = situation;
  const due = entries.filter((entry) => needsAssessment(entry, head.sha));
  return hasHeardAll(situation) ? assess(situation, due) : null;
}

/** A run that takes over a pushed round has lost the decisions that were not yet written, and they belong in it. */
export function assessLeftovers(situation: Situation): Step | null {
  const { entries, ledger, head, isLagging } = situation;
  if (ledger.round.commits.at(-1)?.sha !== head.sha || isLagging) return null;
  const due = entries.filter(
    ({ kind, stage, finding }) =>
      kind === 'review' && stage === 'collected' && finding.commit !== null && finding.commit !== head.sha,
  );
  return assess(situation, due);
}

function assess(situation: Situation, candidates: Entry[]): Step | null {
  const { entries, head, ledger, settings } = situation;
  const due = candidates.slice(0, FINDINGS_PER_CALL);
  if (due.length === 0 || !mayUseAgent(situation) || !hasRoomTo('assess', ledger)) return null;

  const paths = new Set(due.map(({ finding }) => finding.path));
  const others = entries
    .filter((entry) => paths.has(entry.finding.path) && isPrecedent(entry) && !due.includes(entry))
    .slice(-MOST_PRECEDENTS)
    .map(({ finding: { id, path, line, title } }) => ({ id, path, line, title }));
  return act('assess', `assessing ${counted(due.length, 'finding')}`, {
    head: head.sha,
    budgetLeftUsd: budgetLeft(ledger, settings),
    subjects: due.map(subjectOf),
    others,
  });
}

/** One that was left open is assessed again on each new head, since someone may have fixed it. */
function needsAssessment({ kind, stage, outcome, follows }: Entry, head: string): boolean {
  if (stage === 'collected') return true;
  const mayHaveChanged = outcome?.disposition === 'left_open' && !outcome.isFinal && outcome.head !== head;
  return kind === 'review' && follows === undefined && mayHaveChanged;
}

/** A conflict keeps CI from starting, so it does not wait for anyone. */
export function resolveConflict(situation: Situation): Step | null {
  const { base, baseTip } = situation.snapshot.pull;
  const entry = accepted(situation, 'conflict')[0];
  if (!entry || baseTip === null || !mayUseAgent(situation)) return null;
  return fix(situation, `merging ${base} into the branch`, [entry], 'chore', {
    kind: 'conflict',
    base,
    tip: baseTip,
  });
}

export function fixFindings(situation: Situation): Step | null {
  const { ledger, head, snapshot } = situation;
  if (!mayUseAgent(situation) || !hasHeardAll(situation)) return null;

  // A fix is made on the head, so it waits for a merge of the base that it could collide with.
  if (ledger.slices.some(({ kind, approval }) => kind === 'conflict' && approval !== 'awaited')) return null;

  const [redCi] = accepted(situation, 'ci');
  if (redCi) {
    const checks = realFailures(head, snapshot);
    const summary = `fixing ${listed(checks.map(({ name }) => name))}`;
    return fix(situation, summary, [redCi], 'fix(ci)', { kind: 'ci', checks });
  }

  const due = accepted(situation, 'review');
  const [plan] = planSlices(
    due.map((entry) => ({
      ...entry.finding,
      tier: tierOf(entry) ?? 'confirm',
      nature: entry.assessment?.nature,
    })),
  );
  if (!plan) return null;
  const planned = due.filter(({ finding }) => plan.ids.includes(finding.id));
  const slice = planned.some(({ isAlone }) => isAlone) ? planned.slice(0, 1) : planned;
  const summary = `fixing ${listed(
    slice.map(({ finding }) => placeOf(finding)),
    3,
  )}`;
  const prefix = plan.scope === null ? plan.type : `${plan.type}(${plan.scope})`;
  return fix(situation, summary, slice, prefix, { kind: 'review' });
}

export function pushSlices(situation: Situation): Step | null {
  const { ledger, head, snapshot, limit } = situation;
  const ready = ledger.slices.filter(({ approval }) => approval !== 'awaited');
  // What a spent budget has paid for still goes out.
  if (ready.length === 0 || limit === 'cap' || !hasHeardAll(situation) || heldUntil(situation) !== null)
    return null;

  // In the order in which they were made, so that one made anew goes on top of those it collided with.
  const rank = ({ kind }: Slice): number => Number(kind !== 'conflict');
  const round = ledger.rounds + (ready.some(({ kind }) => kind !== 'conflict') ? 1 : 0);
  const commits = ready
    .toSorted((one, other) => rank(one) - rank(other))
    .map((slice) => ({ slice, message: commitMessage(ledger, slice, round, numberOf(snapshot.pull)) }));
  const given = { head: head.sha, branch: snapshot.pull.branch, commits };
  return act('push', `pushing ${counted(commits.length, 'commit')}`, given, { ci: situation.ci.detail });
}

export function subjectOf(entry: Entry): Subject {
  const { finding, revision, text, guidance, assessment, score } = entry;
  return { finding, revision, text, guidance, assessment, score };
}

function mayUseAgent({ limit, ledger, now }: Situation): boolean {
  return limit === null && now >= (ledger.agentLimit?.until ?? 0);
}

function accepted({ entries }: Situation, kind: Entry['kind']): Entry[] {
  return entries.filter((entry) => entry.stage === 'accepted' && entry.kind === kind);
}

function fix(
  situation: Situation,
  summary: string,
  entries: Entry[],
  prefix: string,
  goal: FixOrder['goal'],
): Step | null {
  const { ledger, head, settings } = situation;
  if (!hasRoomTo('fix', ledger)) return null;
  const below = ledger.slices.filter(({ kind, approval }) => approval !== 'awaited' && kind !== 'conflict');
  const stack = ledger.stack === null ? { slices: below } : { tree: ledger.stack };
  return act('fix', summary, {
    head: head.sha,
    budgetLeftUsd: budgetLeft(ledger, settings),
    subjects: entries.map(subjectOf),
    prefix,
    onto: goal.kind === 'conflict' ? { slices: [] } : stack,
    goal,
    undoneFiles: ledger.undoneFiles,
  });
}
