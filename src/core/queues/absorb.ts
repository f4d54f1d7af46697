import { FINISHED, RUN_STATES } from '../run/step.js';
import {
  type Charter,
  type FoundRun,
  isLive,
  isUnderWay,
  type Listed,
  type Member,
  type Report,
  type Roster,
  type TakenUp,
  type Uptake,
} from './group.js';

const MOST_DONE_KEPT = 100;
/** It will say how it is once it has heard from the group. */
const JOINING = { state: 'working', summary: 'joining' } as const;
const LOST = { state: 'cancelled', summary: 'its run was ended in Temporal' } as const;

/** Anyone can send a workflow anything, and a group that throws would leave all its runs without turns. */
export function isReport(payload: unknown): payload is Report {
  const { state, summary, needs, asked } = Object(payload) as Record<string, unknown>;
  return (
    RUN_STATES.some((known) => known === state) &&
    Array.isArray(needs) &&
    [summary, ...(needs as unknown[])].every((text) => typeof text === 'string') &&
    typeof asked === 'object' &&
    asked !== null
  );
}

export function absorbReport(roster: Roster, { granted, ...report }: Report): void {
  const member = roster.members.find(({ pull }) => pull.number === report.number);
  if (!member) return;
  member.granted = { ...member.granted, ...granted };
  const asksForBase = report.asked.base !== undefined && report.asked.base !== member.run?.asked.base;
  setRun(roster, member, report);
  // It may have seen the one below it land before the group has. What a squash leaves is not the agent's to resolve.
  const isStacked = roster.members.some(
    ({ pull }) => pull.state === 'open' && pull.branch === member.pull.base,
  );
  if (asksForBase && isStacked) member.changedAt = roster.clock;
}

export function absorbStart(roster: Roster, member: Member, isNew: boolean): void {
  // Its first report may have overtaken the answer to the start.
  if (isLive(member.run)) return;
  const { number, head } = member.pull;
  setRun(roster, member, {
    ...{ number, head, round: 0, needs: [], asked: {}, state: 'working' },
    ...(isNew ? { tie: 'started', summary: 'starting' } : { tie: 'other', ...JOINING }),
  });
  member.isBriefed = isNew;
}

/** Of runs that do not report: terminated, failed, or started by someone else. A newer report beats it. */
export function absorbFoundRuns(roster: Roster, runs: FoundRun[], self: string, askedAt: number): void {
  for (const found of runs) {
    const member = roster.members.find(({ pull }) => pull.number === found.number);
    if (member && member.heardAt <= askedAt) absorbFoundRun(roster, member, found, self);
  }
}

function absorbFoundRun(roster: Roster, member: Member, found: FoundRun, self: string): void {
  const { number, isRunning, coordinator } = found;
  const { run } = member;
  const shown = found.shown ?? run;
  if (!shown) return;
  const { state, summary, head, round } = shown;
  const seen = { number, state, summary, head, round, needs: [], asked: {} };
  const hasFinished = FINISHED.includes(state);
  if (!isRunning) {
    if (run?.tie === 'other') setRun(roster, member, null);
    else if (run && isLive(run)) setRun(roster, member, { ...seen, ...(!hasFinished && LOST), tie: run.tie });
    return;
  }
  const reportsHere = coordinator === self && isLive(run) && run?.tie !== 'other';
  if (hasFinished || reportsHere) return;
  const isFree = coordinator === null || coordinator === self;
  // A pause holds from the moment it is known, also before the run has joined.
  const other = { ...seen, ...(isFree && state !== 'paused' && JOINING), tie: 'other' } as const;
  member.isBriefed &&= run?.tie === 'other' && run.summary === other.summary;
  setRun(roster, member, other);
}

export function absorbSurvey({ shape }: Charter, roster: Roster, pulls: Listed[], askedAt: number): void {
  for (const pull of pulls) {
    const member = roster.members.find((known) => known.pull.number === pull.number);
    if (!member) {
      roster.members.push(newMember(pull));
      continue;
    }
    if (isNewsToRun(member, pull)) member.isBriefed = false;
    if (pull.isConflicting && !member.pull.isConflicting) voidGreen(member);
    member.pull = pull;
    member.awaitsRebase = false;
  }
  roster.surveyedAt = askedAt;
  roster.wantsRead = false;
  if (shape.kind === 'stack') return;

  const idle = roster.members.filter(({ run }) => !isLive(run));
  const gone = new Set([
    ...idle.filter(({ pull }) => pull.state === 'open' && !pull.hasQueueLabel),
    ...idle.filter(({ pull }) => pull.state !== 'open').slice(0, -MOST_DONE_KEPT),
  ]);
  roster.members = roster.members
    .filter((member) => !gone.has(member))
    .sort((one, other) => one.pull.number - other.pull.number);
}

export function absorbUptake(roster: Roster, member: Member, uptake: Uptake, result: TakenUp): void {
  member.awaitsRebase = result.kind === 'awaited';
  member.looksForRebase = member.awaitsRebase ? member.looksForRebase + 1 : 0;
  if (member.awaitsRebase) return;
  // Only a landing is remembered for good. Any other key names two heads, and is of no use once one has moved.
  member.takenUp = [...member.takenUp.filter((key) => key.startsWith('#')), uptake.key];
  if (result.kind === 'needless' && !uptake.landed) return;
  member.pull = {
    ...member.pull,
    base: uptake.base,
    head: result.kind === 'pushed' ? result.head : uptake.head,
  };
  member.isBriefed = false;
  member.changedAt = ++roster.clock;
  voidGreen(member);
}

export function absorbHandOver(roster: Roster, member: Member, head: string): void {
  member.handedOver = head;
  member.changedAt = ++roster.clock;
}

/** Whoever runs the command again gets today's answer: a check or a thread can spoil a green at the same head. */
export function absorbResume(roster: Roster): void {
  roster.hold = null;
  roster.setbacks = {};
  roster.changedAt = ++roster.clock;
  roster.members.forEach(voidGreen);
}

/** Until the run answers, it must not seem to need a person for something that has just changed. */
export function absorbBriefing(member: Member): void {
  member.isBriefed = true;
  if (member.run && isLive(member.run) && member.run.tie !== 'other' && member.run.state !== 'paused')
    member.run = { ...member.run, state: 'working', summary: 'reading the pull request', needs: [] };
}

export function setRun(roster: Roster, member: Member, run: Report | null): void {
  member.heardAt = ++roster.clock;
  // A run that comes to rest has usually changed something: a label, the head, the state.
  if (run?.state !== member.run?.state && !(run && isUnderWay(run.state))) member.changedAt = roster.clock;
  member.run = run;
}

function voidGreen(member: Member): void {
  if (member.run?.state === 'green') member.run = null;
}

function isNewsToRun({ pull: before, run }: Member, now: Listed): boolean {
  return (
    (now.head !== before.head && now.head !== run?.head) ||
    (now.isConflicting && !before.isConflicting) ||
    now.state !== before.state ||
    now.base !== before.base
  );
}

function newMember(pull: Listed): Member {
  const nothingYet = { run: null, granted: {}, takenUp: [], heardAt: 0, changedAt: 0 };
  return { pull, ...nothingYet, isBriefed: true, awaitsRebase: false, looksForRebase: 0, handedOver: null };
}
