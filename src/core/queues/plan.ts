import { type Charter, isLive, isStale, type Member, type Roster, type Uptake } from './group.js';
import { type Place, placeOf } from './place.js';
import { holds, type Turn, TURNS } from './turns.js';

export type Move = { member: Member } & (
  | { kind: 'start' }
  | /** Has the run read GitHub, and take its turns here if it does not yet. */ {
      kind: 'brief';
      base: string | null;
    }
  | /** It has left the queue. */ { kind: 'dismiss' }
  | { kind: 'takeUp'; uptake: Uptake }
  | /** Labels a fork for a person, and says why. */ { kind: 'handOver' }
);

export interface Grant {
  member: Member;
  turn: Turn;
  ticket: string;
}

/** What there is to do, from the roster as it is. The moves do not depend on each other. */
export function nextMoves(charter: Charter, roster: Roster): Move[] {
  const moves = roster.members.flatMap((member) =>
    member.changedAt > roster.surveyedAt
      ? []
      : (moveFor(charter, member, placeOf(charter, roster, member)) ?? []),
  );
  // An uptake moves a head, on which everything above it depends.
  const uptake = moves.find(({ kind }) => kind === 'takeUp');
  if (uptake) return [uptake];
  // A hand-over can fail, so it goes last and alone.
  const sure = moves.filter(({ kind }) => kind !== 'handOver');
  return sure.length > 0 ? sure : moves.slice(0, 1);
}

function moveFor({ shape }: Charter, member: Member, { uptake, mayStart, base }: Place): Move | null {
  const { pull, run, isBriefed } = member;
  if (uptake) return { kind: 'takeUp', member, uptake };
  if (shape.kind === 'queue' && isNewFork(member)) return { kind: 'handOver', member };
  if (!isLive(run)) return mayStart && lacksRun(member) ? { kind: 'start', member } : null;
  if (shape.kind === 'queue' && pull.state === 'open' && !pull.hasQueueLabel)
    return { kind: 'dismiss', member };
  return isBriefed ? null : { kind: 'brief', member, base };
}

/** Once for each head, so that the label is not put back when a person takes it off. */
function isNewFork({ pull, handedOver }: Member): boolean {
  return pull.isFork && pull.state === 'open' && !pull.hasHumanLabel && handedOver !== pull.head;
}

/** For an open pull request whose run, if it had one, has ended. What a person cancelled stays cancelled. */
function lacksRun({ pull, run }: Member): boolean {
  if (run === null || run.state === 'closed') return true;
  // A run that joined had its own settings, perhaps without the gate or the merge.
  return run.state === 'green' && (run.head !== pull.head || run.tie !== 'started');
}

/** The turns that can be given now, oldest or lowest first. */
export function nextGrants(charter: Charter, roster: Roster): Grant[] {
  const limits: Record<Turn, number> = { base: Infinity, merge: 1, agent: charter.agents };
  const asking = roster.members.flatMap((member) =>
    member.run && isLive(member.run) ? [{ member, asked: member.run.asked, granted: member.granted }] : [],
  );
  return TURNS.flatMap((turn) => {
    const free = limits[turn] - asking.filter((claims) => holds(claims, turn)).length;
    const waiting = asking.flatMap(({ member, ...claims }) => {
      const ticket = claims.asked[turn];
      if (ticket === undefined || holds(claims, turn)) return [];
      return placeOf(charter, roster, member).withheld.includes(turn) ? [] : [{ member, turn, ticket }];
    });
    return waiting.slice(0, Math.max(0, free));
  });
}

export function isOver(charter: Charter, roster: Roster): boolean {
  if (charter.shape.kind === 'queue' && charter.shape.watch) return false;
  const isBusy = roster.members.some(({ run, awaitsRebase }) => isLive(run) || awaitsRebase);
  return !isBusy && !isStale(roster) && nextMoves(charter, roster).length === 0;
}
