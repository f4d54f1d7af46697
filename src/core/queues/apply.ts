import { FINISHED, RUN_STATES } from '../run/step.js';
import {
  type GroupConfig,
  type FoundRun,
  isLive,
  isUnderWay,
  type MemberPull,
  type Member,
  type Report,
  type Roster,
  type BaseUpdateResult,
  type BaseUpdate,
} from './group.js';

const MOST_DONE_KEPT = 100;
/** The status shown for a run that is about to join the group, until it sends its own report. */
const JOINING_STATUS = { state: 'working', summary: 'joining' } as const;
/** The status shown for a run that ended without a last report, such as a terminated one. */
const LOST_STATUS = { state: 'cancelled', summary: 'its run was ended in Temporal' } as const;

/** Checks a signal's payload. Anyone can send a signal, and a group that throws leaves all its runs without turns. */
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

export function applyReport(roster: Roster, { granted, ...report }: Report): void {
  const member = roster.members.find(({ pull }) => pull.number === report.number);
  if (!member) return;
  member.granted = { ...member.granted, ...granted };
  const asksForBase = report.asked.base !== undefined && report.asked.base !== member.run?.asked.base;
  setRun(roster, member, report);
  // The run may have seen the pull request below it merge before the group has, so the group reads GitHub before it
  // grants this turn. Otherwise an agent would be paid to resolve conflicts that only a squash caused.
  const isStacked = roster.members.some(
    ({ pull }) => pull.state === 'open' && pull.branch === member.pull.base,
  );
  if (asksForBase && isStacked) member.changedAt = roster.clock;
}

/** Records that the group tried to start a member's run. `isNew` is false if one was running already. */
export function applyRunStart(roster: Roster, member: Member, isNew: boolean): void {
  // The run's first report can arrive before Temporal confirms the start.
  if (isLive(member.run)) return;
  const { number, head } = member.pull;
  setRun(roster, member, {
    ...{ number, head, round: 0, needs: [], asked: {}, state: 'working' },
    ...(isNew ? { tie: 'started', summary: 'starting' } : { tie: 'other', ...JOINING_STATUS }),
  });
  member.isBriefed = isNew;
}

/**
 * Records what Temporal says about runs that send no reports, because they were terminated, failed or were started
 * by someone else. A report that arrived after `askedAt` is newer, and wins.
 */
export function applyFoundRuns(roster: Roster, runs: FoundRun[], self: string, askedAt: number): void {
  for (const found of runs) {
    const member = roster.members.find(({ pull }) => pull.number === found.number);
    if (member && member.heardAt <= askedAt) applyFoundRun(roster, member, found, self);
  }
}

function applyFoundRun(roster: Roster, member: Member, found: FoundRun, self: string): void {
  const { number, isRunning, coordinator } = found;
  const { run } = member;
  const shown = found.shown ?? run;
  if (!shown) return;
  const { state, summary, head, round } = shown;
  const seen = { number, state, summary, head, round, needs: [], asked: {} };
  const hasFinished = FINISHED.includes(state);
  if (!isRunning) {
    if (run?.tie === 'other') setRun(roster, member, null);
    else if (run && isLive(run))
      setRun(roster, member, { ...seen, ...(!hasFinished && LOST_STATUS), tie: run.tie });
    return;
  }
  const reportsHere = coordinator === self && isLive(run) && run?.tie !== 'other';
  if (hasFinished || reportsHere) return;
  const isFree = coordinator === null || coordinator === self;
  // A paused run stays shown as paused before it has joined, so that nothing is merged into its branch.
  const other = { ...seen, ...(isFree && state !== 'paused' && JOINING_STATUS), tie: 'other' } as const;
  member.isBriefed &&= run?.tie === 'other' && run.summary === other.summary;
  setRun(roster, member, other);
}

/** Records a full read of the members from GitHub. A queue also drops the pull requests that have left it. */
export function applyMembersRead(
  { shape }: GroupConfig,
  roster: Roster,
  pulls: MemberPull[],
  askedAt: number,
): void {
  for (const pull of pulls) {
    const member = roster.members.find((known) => known.pull.number === pull.number);
    if (!member) {
      roster.members.push(newMember(pull));
      continue;
    }
    if (mustTellRun(member, pull)) member.isBriefed = false;
    if (pull.isConflicting && !member.pull.isConflicting) forgetGreenRun(member);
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

export function applyBaseUpdate(
  roster: Roster,
  member: Member,
  baseUpdate: BaseUpdate,
  result: BaseUpdateResult,
): void {
  member.awaitsRebase = result.kind === 'awaited';
  member.looksForRebase = member.awaitsRebase ? member.looksForRebase + 1 : 0;
  if (member.awaitsRebase) return;
  // The key of a merged pull request (`#12`) is kept for good. Any other key names two heads, and is useless once one
  // of them has moved.
  member.takenUp = [...member.takenUp.filter((key) => key.startsWith('#')), baseUpdate.key];
  if (result.kind === 'needless' && !baseUpdate.landed) return;
  member.pull = {
    ...member.pull,
    base: baseUpdate.base,
    head: result.kind === 'pushed' ? result.head : baseUpdate.head,
  };
  member.isBriefed = false;
  member.changedAt = ++roster.clock;
  forgetGreenRun(member);
}

export function applyHandOver(roster: Roster, member: Member, head: string): void {
  member.handedOver = head;
  member.changedAt = ++roster.clock;
}

/**
 * Clears errors and has every green member checked again, since a new check or thread can make it red at the same
 * head.
 */
export function applyResume(roster: Roster): void {
  roster.hold = null;
  roster.setbacks = {};
  roster.changedAt = ++roster.clock;
  roster.members.forEach(forgetGreenRun);
}

/**
 * Records that the run was told to read GitHub again. It is shown as working until it reports, since what it needed
 * from a person may have just changed.
 */
export function applyBrief(member: Member): void {
  member.isBriefed = true;
  if (member.run && isLive(member.run) && member.run.tie !== 'other' && member.run.state !== 'paused')
    member.run = { ...member.run, state: 'working', summary: 'reading the pull request', needs: [] };
}

export function setRun(roster: Roster, member: Member, run: Report | null): void {
  member.heardAt = ++roster.clock;
  // A run that stops working has usually changed a label, the head or the state, so GitHub must be read again.
  if (run?.state !== member.run?.state && !(run && isUnderWay(run.state))) member.changedAt = roster.clock;
  member.run = run;
}

function forgetGreenRun(member: Member): void {
  if (member.run?.state === 'green') member.run = null;
}

function mustTellRun({ pull: before, run }: Member, now: MemberPull): boolean {
  return (
    (now.head !== before.head && now.head !== run?.head) ||
    (now.isConflicting && !before.isConflicting) ||
    now.state !== before.state ||
    now.base !== before.base
  );
}

function newMember(pull: MemberPull): Member {
  const nothingYet = { run: null, granted: {}, takenUp: [], heardAt: 0, changedAt: 0 };
  return { pull, ...nothingYet, isBriefed: true, awaitsRebase: false, looksForRebase: 0, handedOver: null };
}
