import { keyOf } from '../hash.js';
import {
  type GroupConfig,
  isLive,
  type MemberPull,
  type Member,
  type Roster,
  type StackShape,
  type BaseUpdate,
} from './group.js';
import type { Turn } from '../run/turns.js';

/** What a group currently allows one of its members to do. */
export interface Allowance {
  mayStart: boolean;
  /** The turns that the member's run is not given, even if it asks. */
  withheld: Turn[];
  /** Why the pull request cannot merge until a person acts. */
  obstacle: string | null;
  /** The pull request that must merge before this one. */
  behind: number | null;
  baseUpdate: BaseUpdate | null;
  /** The branch that the run may merge into, once the group has confirmed that it is the right one. */
  base: string | null;
}

const UNRESTRICTED: Allowance = {
  mayStart: true,
  withheld: [],
  obstacle: null,
  behind: null,
  baseUpdate: null,
  base: null,
};
const ON_HOLD: Allowance = { ...UNRESTRICTED, mayStart: false, withheld: ['base', 'merge'] };

export function allowanceOf(config: GroupConfig, roster: Roster, member: Member): Allowance {
  const { members } = roster;
  const { pull } = member;
  if (pull.state !== 'open') return ON_HOLD;
  if (pull.refusal !== null) return { ...ON_HOLD, obstacle: pull.refusal };
  if (config.shape.kind === 'queue') return allowanceInQueue(config, roster, pull);
  const below = members.slice(0, members.indexOf(member)).map((lower) => lower.pull);
  return allowanceInStack(config.shape, below.reverse(), member, roster);
}

function allowanceInQueue(
  { settings }: GroupConfig,
  { members, surveyedAt }: Roster,
  pull: MemberPull,
): Allowance {
  if (!pull.hasQueueLabel) return ON_HOLD;
  if (pull.hasHumanLabel) return { ...UNRESTRICTED, mayStart: false };
  if (settings.merge === 'off') return UNRESTRICTED;
  // A pull request that targets another member's branch must wait. Merging it would change that member after its
  // review.
  const parent = members
    .filter(({ pull: other }) => !other.isFork && other.branch === pull.base)
    // A merged parent still counts while its run may be retargeting this pull request, or has done so since the last
    // read.
    .find(
      ({ pull: other, run, changedAt }) => other.state === 'open' || isLive(run) || changedAt > surveyedAt,
    );
  if (parent) return { ...ON_HOLD, behind: parent.pull.number };
  if (pull.endedParent === null) return UNRESTRICTED;
  const obstacle = `It targets ${pull.base}, the branch of #${pull.endedParent}, which has ended. Retarget it.`;
  return { ...ON_HOLD, obstacle };
}

/** `below` lists the pull requests under this member, nearest first. */
function allowanceInStack(
  { trunk, isNative }: StackShape,
  below: MemberPull[],
  member: Member,
  { surveyedAt }: Roster,
): Allowance {
  const { pull, run, takenUp, awaitsRebase, changedAt } = member;
  const closed = below.find(({ state }) => state === 'closed');
  if (closed) {
    const obstacle = `#${closed.number} below it is closed. Reopen it, or cancel the stack and retarget what is above it.`;
    return { ...ON_HOLD, obstacle };
  }
  const parent = below.find(({ state }) => state === 'open');
  const landed = parent ? below.slice(0, below.indexOf(parent)) : below;
  const base = parent?.branch ?? trunk;
  if (pull.base !== base && !landed.some(({ branch }) => branch === pull.base)) {
    return {
      ...ON_HOLD,
      obstacle: `It targets ${pull.base} and not ${base}. Retarget it, or cancel the stack.`,
    };
  }
  if (awaitsRebase) return ON_HOLD;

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
    return { ...ON_HOLD, obstacle: `Its run is ${run.state}, so ${base} is not merged into it. ${next}.` };
  }
  if (due) return { ...ON_HOLD, baseUpdate: { ...due, number, branch, head, base, isNative } };
  if (pull.base !== base)
    return { ...ON_HOLD, obstacle: `It still targets ${pull.base}. Retarget it to ${base}.` };

  const withheld: Turn[] = parent ? ['merge'] : [];
  // The parent may have merged since the last read, so the run may not merge its base in until the next one.
  if (isNative || (parent && changedAt > surveyedAt)) withheld.push('base');
  return { ...UNRESTRICTED, withheld, behind: parent?.number ?? null, base };
}
