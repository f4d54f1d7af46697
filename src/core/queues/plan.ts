import { type GroupConfig, isLive, isStale, type Member, type Roster, type BaseUpdate } from './group.js';
import { type Allowance, allowanceOf } from './allowance.js';
import { holds, type Turn, TURNS } from '../run/turns.js';

export type GroupAction = { member: Member } & (
  | { kind: 'start' }
  | /** Tells the run to read GitHub again, and to join the group if it has not yet. */ {
      kind: 'brief';
      base: string | null;
    }
  | /** Lets go of the run of a pull request that has left the queue. */ { kind: 'cancelOrRelease' }
  | { kind: 'updateFromBase'; baseUpdate: BaseUpdate }
  | /** Labels a fork for a person, and says why. */ { kind: 'handOver' }
);

export interface Grant {
  member: Member;
  turn: Turn;
  ticket: string;
}

/** The actions that the group should take next. They do not depend on each other, so they can run at the same time. */
export function nextActions(config: GroupConfig, roster: Roster): GroupAction[] {
  const actions = roster.members.flatMap((member) =>
    member.changedAt > roster.surveyedAt
      ? []
      : (actionFor(config, member, allowanceOf(config, roster, member)) ?? []),
  );
  // A base update runs alone, since it moves a head that every pull request above depends on.
  const baseUpdate = actions.find(({ kind }) => kind === 'updateFromBase');
  if (baseUpdate) return [baseUpdate];
  // A hand-over can fail, so it goes last and alone.
  const reliable = actions.filter(({ kind }) => kind !== 'handOver');
  return reliable.length > 0 ? reliable : actions.slice(0, 1);
}

function actionFor(
  { shape }: GroupConfig,
  member: Member,
  { baseUpdate, mayStart, base }: Allowance,
): GroupAction | null {
  const { pull, run, isBriefed } = member;
  if (baseUpdate) return { kind: 'updateFromBase', member, baseUpdate };
  if (shape.kind === 'queue' && isNewFork(member)) return { kind: 'handOver', member };
  if (!isLive(run)) return mayStart && needsNewRun(member) ? { kind: 'start', member } : null;
  if (shape.kind === 'queue' && pull.state === 'open' && !pull.hasQueueLabel)
    return { kind: 'cancelOrRelease', member };
  return isBriefed ? null : { kind: 'brief', member, base };
}

/** A fork is handed over once for each head, so that the label is not put back when a person takes it off. */
function isNewFork({ pull, handedOver }: Member): boolean {
  return pull.isFork && pull.state === 'open' && !pull.hasHumanLabel && handedOver !== pull.head;
}

/** Whether an open pull request with no live run should get one. A run that a person cancelled is not restarted. */
function needsNewRun({ pull, run }: Member): boolean {
  if (run === null || run.state === 'closed') return true;
  // A run that joined had its own settings, perhaps without the gate or the merge.
  return run.state === 'green' && (run.head !== pull.head || run.tie !== 'started');
}

/** The turns that can be given now, oldest or lowest first. */
export function nextGrants(config: GroupConfig, roster: Roster): Grant[] {
  const limits: Record<Turn, number> = { base: Infinity, merge: 1, agent: config.agents };
  const asking = roster.members.flatMap((member) =>
    member.run && isLive(member.run) ? [{ member, asked: member.run.asked, granted: member.granted }] : [],
  );
  return TURNS.flatMap((turn) => {
    const free = limits[turn] - asking.filter((claims) => holds(claims, turn)).length;
    const waiting = asking.flatMap(({ member, ...claims }) => {
      const ticket = claims.asked[turn];
      if (ticket === undefined || holds(claims, turn)) return [];
      return allowanceOf(config, roster, member).withheld.includes(turn) ? [] : [{ member, turn, ticket }];
    });
    return waiting.slice(0, Math.max(0, free));
  });
}

export function isOver(config: GroupConfig, roster: Roster): boolean {
  if (config.shape.kind === 'queue' && config.shape.watch) return false;
  const isBusy = roster.members.some(({ run, awaitsRebase }) => isLive(run) || awaitsRebase);
  return !isBusy && !isStale(roster) && nextActions(config, roster).length === 0;
}
