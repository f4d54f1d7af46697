import type { RunState } from '../run/step.js';
import { counted, listed } from '../words.js';
import { type Charter, isLive, isStale, isUnderWay, type Member, type Roster } from './group.js';
import { type Place, placeOf } from './place.js';
import { nextMoves } from './plan.js';
import { holds, TURNS } from './turns.js';

export interface MemberStatus {
  number: number;
  title: string;
  url: string;
  /** `blocked`: it waits for another pull request. `skipped`: it has the label that hands it to a person. */
  state: RunState | 'blocked' | 'skipped';
  summary: string;
  /** What it needs from a person. */
  needs: string[];
  /** Rounds that have pushed a fix. */
  round: number;
}

/** How far a queue or a stack is. */
export interface GroupStatus {
  /** `needs_human`: something is not done, and nothing moves until a person acts. */
  state: 'working' | 'needs_human' | 'done' | 'cancelled';
  /** "3 pull requests: 1 working and 2 merged" */
  summary: string;
  /** Until then it follows its runs, whatever its state. */
  hasEnded: boolean;
  /** What the queue or the stack itself needs from a person. */
  needs: string[];
  pulls: MemberStatus[];
}

type Standing = Pick<MemberStatus, 'state' | 'summary' | 'needs'>;

export const DONE: MemberStatus['state'][] = ['green', 'merged', 'closed', 'skipped'];
const REBASE = 'GitHub keeps this stack linear, so togreen merges no base in. Rebase the stack.';

export function groupStatusOf(charter: Charter, roster: Roster): GroupStatus {
  const pulls = roster.members.map((member): MemberStatus => {
    const { number, title, url } = member.pull;
    const standing = standingOf(charter, member, placeOf(charter, roster, member));
    return { number, title, url, ...standing, round: member.run?.round ?? 0 };
  });
  const status = { summary: tally(roster, pulls), hasEnded: false, needs: [], pulls };
  if (roster.hold?.by === 'error') {
    const command = charter.shape.kind === 'queue' ? 'togreen drain' : 'togreen stack';
    const cause = roster.hold.cause.replace('togreen resume', command);
    const need = cause.includes(command) ? cause : `${cause} Then run \`${command}\` again.`;
    return { ...status, state: 'needs_human', summary: 'parked after an error', needs: [need] };
  }
  const isMoving =
    isStale(roster) ||
    pulls.some(({ state }) => state === 'working' || state === 'waiting') ||
    nextMoves(charter, roster).length > 0;
  if (isMoving) return { ...status, state: 'working' };
  return { ...status, state: pulls.every(({ state }) => DONE.includes(state)) ? 'done' : 'needs_human' };
}

/** Only a person can move it, and its runs tell when one has. GitHub need not be read at every poll. */
export function isResting(charter: Charter, roster: Roster): boolean {
  if (charter.shape.kind === 'queue' && charter.shape.watch) return false;
  const hasUnreadPush = roster.members.some(
    ({ pull, run }) => isLive(run) && run?.head && pull.state === 'open' && run.head !== pull.head,
  );
  return !hasUnreadPush && groupStatusOf(charter, roster).state !== 'working';
}

function standingOf({ shape, settings }: Charter, member: Member, place: Place): Standing {
  const { pull, run } = member;
  const as = (state: Standing['state'], summary: string, ...needs: string[]): Standing => ({
    state,
    summary,
    needs,
  });
  if (pull.state !== 'open' && !isLive(run))
    return as(pull.state, run?.state === pull.state ? run.summary : pull.state);
  if (shape.kind === 'queue' && pull.hasHumanLabel && !(run && isUnderWay(run.state)))
    return as('skipped', `it has the label ${settings.labels.human}`);
  if (place.obstacle !== null) return as('needs_human', 'togreen cannot take it further', place.obstacle);
  if (member.looksForRebase * settings.wait.poll > settings.wait.review)
    return as('needs_human', 'GitHub has not rebased it', REBASE);
  if (member.awaitsRebase) return as('waiting', 'waiting for GitHub to rebase it');
  if (place.uptake) return as('working', `taking in ${place.uptake.base}`);

  const blocked = place.behind === null ? null : as('blocked', `waiting for #${place.behind} to land`);
  if (!run) return (place.mayStart ? null : blocked) ?? as('working', 'starting');
  if (run.tie === 'other') return as(run.state, `driven from elsewhere: ${run.summary}`);
  const awaited = TURNS.find((turn) => run.asked[turn] && !holds({ ...run, granted: member.granted }, turn));
  if (run.state === 'waiting' && awaited && place.withheld.includes(awaited)) {
    const isNative = shape.kind === 'stack' && shape.isNative;
    if (awaited === 'base' && isNative) return as('needs_human', `it does not fit on ${pull.base}`, REBASE);
    if (blocked) return blocked;
  }
  return as(run.state, run.summary, ...run.needs);
}

function tally({ surveyedAt }: Roster, pulls: MemberStatus[]): string {
  if (surveyedAt === 0) return 'reading the pull requests';
  if (pulls.length === 0) return 'no open pull request has the label';
  const counts = new Map<string, number>();
  for (const { state } of pulls) counts.set(state, (counts.get(state) ?? 0) + 1);
  const parts = [...counts].map(
    ([state, count]) => `${count} ${state === 'needs_human' ? 'for a person' : state}`,
  );
  return `${counted(pulls.length, 'pull request')}: ${listed(parts, parts.length)}`;
}
