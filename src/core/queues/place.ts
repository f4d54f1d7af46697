import { keyOf } from '../hash.js';
import {
  type Charter,
  isLive,
  type Listed,
  type Member,
  type Roster,
  type StackShape,
  type Uptake,
} from './group.js';
import type { Turn } from './turns.js';

/** What its group allows a member just now. */
export interface Place {
  mayStart: boolean;
  withheld: Turn[];
  /** Why it cannot land until a person acts. */
  obstacle: string | null;
  /** The pull request that lands before it. */
  behind: number | null;
  uptake: Uptake | null;
  /** The base that its run may merge into, once the group vouches for one. */
  base: string | null;
}

const FREE: Place = { mayStart: true, withheld: [], obstacle: null, behind: null, uptake: null, base: null };
const HELD: Place = { ...FREE, mayStart: false, withheld: ['base', 'merge'] };

export function placeOf(charter: Charter, roster: Roster, member: Member): Place {
  const { members } = roster;
  const { pull } = member;
  if (pull.state !== 'open') return HELD;
  if (pull.refusal !== null) return { ...HELD, obstacle: pull.refusal };
  if (charter.shape.kind === 'queue') return placeInQueue(charter, roster, pull);
  const below = members.slice(0, members.indexOf(member)).map((lower) => lower.pull);
  return placeInStack(charter.shape, below.reverse(), member, roster);
}

function placeInQueue({ settings }: Charter, { members, surveyedAt }: Roster, pull: Listed): Place {
  if (!pull.hasQueueLabel) return HELD;
  if (pull.hasHumanLabel) return { ...FREE, mayStart: false };
  if (settings.merge === 'off') return FREE;
  // Merging it now would put it into the other's branch, after the other was reviewed.
  const parent = members
    .filter(({ pull: other }) => !other.isFork && other.branch === pull.base)
    // The run of a merged one has yet to retarget it, or has done so since the last read.
    .find(
      ({ pull: other, run, changedAt }) => other.state === 'open' || isLive(run) || changedAt > surveyedAt,
    );
  if (parent) return { ...HELD, behind: parent.pull.number };
  if (pull.endedParent === null) return FREE;
  const obstacle = `It targets ${pull.base}, the branch of #${pull.endedParent}, which has ended. Retarget it.`;
  return { ...HELD, obstacle };
}

/** @param below nearest first */
function placeInStack(
  { trunk, isNative }: StackShape,
  below: Listed[],
  member: Member,
  { surveyedAt }: Roster,
): Place {
  const { pull, run, takenUp, awaitsRebase, changedAt } = member;
  const closed = below.find(({ state }) => state === 'closed');
  if (closed) {
    const obstacle = `#${closed.number} below it is closed. Reopen it, or cancel the stack and retarget what is above it.`;
    return { ...HELD, obstacle };
  }
  const parent = below.find(({ state }) => state === 'open');
  const landed = parent ? below.slice(0, below.indexOf(parent)) : below;
  const base = parent?.branch ?? trunk;
  if (pull.base !== base && !landed.some(({ branch }) => branch === pull.base)) {
    return {
      ...HELD,
      obstacle: `It targets ${pull.base} and not ${base}. Retarget it, or cancel the stack.`,
    };
  }
  if (awaitsRebase) return HELD;

  const { number, branch, head } = pull;
  const sources = [
    ...landed.map((lower) => ({
      key: `#${lower.number}`,
      commit: lower.mergeCommit ?? lower.head,
      landed: { number: lower.number, head: lower.head },
    })),
    ...(parent && !isNative ? [{ key: keyOf(parent.head, head), commit: parent.head, landed: null }] : []),
  ];
  const due = sources.find(({ key }) => !takenUp.includes(key));
  if (due && !isNative && (run?.state === 'paused' || run?.state === 'cancelled')) {
    const next = run.state === 'paused' ? 'Resume it' : 'Drive it again';
    return { ...HELD, obstacle: `Its run is ${run.state}, so ${base} is not merged into it. ${next}.` };
  }
  if (due) return { ...HELD, uptake: { ...due, number, branch, head, base, isNative } };
  if (pull.base !== base)
    return { ...HELD, obstacle: `It still targets ${pull.base}. Retarget it to ${base}.` };

  const withheld: Turn[] = parent ? ['merge'] : [];
  // Until the next read, the parent may have landed.
  if (isNative || (parent && changedAt > surveyedAt)) withheld.push('base');
  return { ...FREE, withheld, behind: parent?.number ?? null, base };
}
