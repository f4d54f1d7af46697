import { RUN_STATES, type RunState } from '../run/step.js';
import { counted, listed } from '../words.js';
import {
  type GroupConfig,
  isLive,
  isRebaseOverdue,
  isStale,
  isUnderWay,
  type Member,
  type Roster,
} from './group.js';
import { type Allowance, allowanceOf } from './allowance.js';
import { nextActions } from './plan.js';
import { holds, TURNS } from '../run/turns.js';

export interface MemberStatus {
  number: number;
  title: string;
  url: string;
  /** `blocked`: it waits for another pull request. `skipped`: it has the label that hands it to a person. */
  state: RunState | 'blocked' | 'skipped';
  summary: string;
  /** What this pull request needs from a person. */
  needs: string[];
  /** How many rounds have pushed a fix. */
  round: number;
}

/** The progress of a queue or a stack. */
export interface GroupStatus {
  /** `needs_human`: something is not done, and nothing moves until a person acts. */
  state: 'working' | 'needs_human' | 'done' | 'cancelled';
  /** One line for people, such as "3 pull requests: 1 working and 2 merged". */
  summary: string;
  /** False while the workflow is still following its runs, which it can do in any `state`. */
  hasEnded: boolean;
  /** What the queue or the stack itself needs from a person. */
  needs: string[];
  pulls: MemberStatus[];
}

type Standing = Pick<MemberStatus, 'state' | 'summary' | 'needs'>;

const STATES = [...RUN_STATES, 'blocked', 'skipped'] as const;
const DONE: MemberStatus['state'][] = ['green', 'merged', 'closed', 'skipped'];
const REBASE = 'GitHub keeps this stack linear, so togreen merges no base in. Rebase the stack.';

export function groupStatusOf(config: GroupConfig, roster: Roster): GroupStatus {
  const pulls = roster.members.map((member): MemberStatus => {
    const { number, title, url } = member.pull;
    const standing = standingOf(config, member, allowanceOf(config, roster, member));
    return { number, title, url, ...standing, round: member.run?.round ?? 0 };
  });
  const status = { summary: summarize(roster, pulls), hasEnded: false, needs: [], pulls };
  if (roster.hold?.by === 'error') {
    const command = config.shape.kind === 'queue' ? 'togreen drain' : 'togreen stack';
    const cause = roster.hold.cause.replace('togreen resume', command);
    const need = cause.includes(command) ? cause : `${cause} Then run \`${command}\` again.`;
    return { ...status, state: 'needs_human', summary: 'parked after an error', needs: [need] };
  }
  const isMoving =
    isStale(roster) ||
    pulls.some(({ state }) => state === 'working' || state === 'waiting') ||
    nextActions(config, roster).length > 0;
  if (isMoving) return { ...status, state: 'working' };
  return { ...status, state: pulls.every(({ state }) => DONE.includes(state)) ? 'done' : 'needs_human' };
}

/** What the group and each of its members need from a person. */
export function needsIn({ needs, pulls }: GroupStatus): string[] {
  return [...needs, ...pulls.flatMap((pull) => pull.needs.map((need) => `#${pull.number}: ${need}`))];
}

/**
 * Picks the members to show in a table with too little room. They keep their order, and finished ones are dropped
 * first.
 */
export function mostPressing(pulls: MemberStatus[], most: number): MemberStatus[] {
  const rank = ({ state }: MemberStatus): number =>
    DONE.includes(state) ? STATES.length : STATES.indexOf(state);
  const kept = new Set(pulls.toSorted((one, other) => rank(one) - rank(other)).slice(0, most));
  return pulls.filter((pull) => kept.has(pull));
}

function standingOf({ shape, settings }: GroupConfig, member: Member, allowance: Allowance): Standing {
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
  if (allowance.obstacle !== null)
    return as('needs_human', 'togreen cannot take it further', allowance.obstacle);
  if (isRebaseOverdue(member, settings.wait)) return as('needs_human', 'GitHub has not rebased it', REBASE);
  if (member.awaitsRebase) return as('waiting', 'waiting for GitHub to rebase it');
  if (allowance.baseUpdate) return as('working', `taking in ${allowance.baseUpdate.base}`);

  const blocked =
    allowance.behind === null ? null : as('blocked', `waiting for #${allowance.behind} to land`);
  if (!run) return (allowance.mayStart ? null : blocked) ?? as('working', 'starting');
  if (run.tie === 'other') return as(run.state, `driven from elsewhere: ${run.summary}`);
  const awaited = TURNS.find((turn) => run.asked[turn] && !holds({ ...run, granted: member.granted }, turn));
  if (run.state === 'waiting' && awaited && allowance.withheld.includes(awaited)) {
    const isNative = shape.kind === 'stack' && shape.isNative;
    if (awaited === 'base' && isNative) return as('needs_human', `it does not fit on ${pull.base}`, REBASE);
    if (blocked) return blocked;
  }
  return as(run.state, run.summary, ...run.needs);
}

function summarize({ surveyedAt }: Roster, pulls: MemberStatus[]): string {
  if (surveyedAt === 0) return 'reading the pull requests';
  if (pulls.length === 0) return 'no open pull request has the label';
  const parts = STATES.flatMap((state) => {
    const count = pulls.filter((pull) => pull.state === state).length;
    return count === 0 ? [] : `${count} ${state === 'needs_human' ? 'for a person' : state}`;
  });
  return `${counted(pulls.length, 'pull request')}: ${listed(parts, parts.length)}`;
}
