import { idPrefixOf, type RepoRef } from '../pull-ref.js';
import type { Ledger } from '../run/ledger.js';
import type { RunStatus } from '../run/status.js';
import { FINISHED, type RunState } from '../run/step.js';
import type { Settings, Waits } from '../settings.js';
import { listed } from '../words.js';
import type { Tickets } from '../run/turns.js';

/**
 * What a group was asked to do. A group is a queue or a stack, and its pull requests are its members.
 *
 * The types in this file are stored in workflow histories, so their fields keep their spelling.
 */
export interface GroupConfig {
  repo: RepoRef;
  settings: Settings;
  /** How many of its runs may use an agent at once. */
  agents: number;
  shape: QueueShape | StackShape;
}

export interface QueueShape {
  kind: 'queue';
  /** Whether the queue keeps running when it is empty. */
  watch: boolean;
  defaultBranch: string;
}

export interface StackShape {
  kind: 'stack';
  /** The numbers of the pull requests, from the bottom of the stack up. */
  numbers: number[];
  /** The branch that the whole stack merges into. */
  trunk: string;
  /** Whether this is one of GitHub's native stacks, which GitHub keeps linear and rebases itself. */
  isNative: boolean;
}

/** A member's pull request, as GitHub last showed it. */
export interface MemberPull {
  number: number;
  title: string;
  url: string;
  state: 'open' | 'closed' | 'merged';
  /** The tip of its branch, or for a merged one the commit that was merged. */
  head: string;
  branch: string;
  base: string;
  /** The merged or closed pull request whose branch this one still targets. Only a queue that merges looks for it. */
  endedParent: number | null;
  mergeCommit: string | null;
  isFork: boolean;
  isConflicting: boolean;
  hasQueueLabel: boolean;
  hasHumanLabel: boolean;
  /** Why togreen may not drive this pull request, or null if it may. */
  refusal: string | null;
}

/** The status that a run sends to its group. Each report replaces the one before. */
export interface Report extends Pick<RunStatus, 'state' | 'summary' | 'needs' | 'head' | 'round'> {
  number: number;
  /**
   * How the run belongs to the group. `started`: the group started it. `joined`: someone else started it, and it
   * takes its turns here. `other`: it does not take its turns here, or not yet.
   */
  tie: 'started' | 'joined' | 'other';
  /** The turns that the run has asked for. */
  asked: Tickets;
  /** The turns that the run holds. Only a group that replaces a terminated one does not know them already. */
  granted?: Tickets;
}

/** What Temporal says of a pull request's latest run. */
export interface FoundRun {
  number: number;
  isRunning: boolean;
  /** The workflow id of the group in which it takes its turns. */
  coordinator: string | null;
  /** The status in the run's memo. */
  shown: Pick<Report, 'state' | 'summary' | 'head' | 'round'> | null;
}

/** An update of a stacked pull request's branch with new commits from the pull request below it. */
export interface BaseUpdate {
  /** Identifies this update, so that it is tried only once. */
  key: string;
  number: number;
  branch: string;
  head: string;
  /** The base that the pull request is to have. */
  base: string;
  /** The commit to merge into the branch. */
  commit: string;
  /** Set when the pull request below has merged. `commit` is then the result of that merge. */
  landed: { number: number; head: string } | null;
  /** In a native stack GitHub makes the update, and togreen only checks whether it has. */
  isNative: boolean;
}

/** `needless`: the branch has the commits already. `awaited`: GitHub has not yet rebased it in a native stack. */
export type BaseUpdateResult =
  { kind: 'pushed'; head: string } | { kind: 'needless' | 'conflict' | 'awaited' };

/** What a group knows about one of its pull requests and that pull request's run. */
export interface Member {
  pull: MemberPull;
  run: Report | null;
  granted: Tickets;
  /** Whether the run has been sent the `brief` signal since the pull request last changed. */
  isBriefed: boolean;
  /** The keys of the base updates that have been tried. */
  takenUp: string[];
  awaitsRebase: boolean;
  /** How many checks in a row found that GitHub had not rebased the branch yet. */
  looksForRebase: number;
  /** The head at which a pull request from a fork was handed to a person. */
  handedOver: string | null;
  /** The roster's `clock` when `run` was last set. */
  heardAt: number;
  /** The `clock` at the last event that calls for a new read of this pull request. */
  changedAt: number;
}

/** The members of a group, and all else that it remembers. It is plain JSON, and passes through continue-as-new. */
export interface Roster extends Pick<Ledger, 'setbacks' | 'hold'> {
  /** Oldest first in a queue, lowest first in a stack. */
  members: Member[];
  /** A counter that goes up with each event. It tells whether a read of GitHub began before or after that event. */
  clock: number;
  /** The `clock` at the last event that calls for a new read of all members. */
  changedAt: number;
  /** The `clock` when the last successful read of the members began. */
  surveyedAt: number;
  /** A digest of what the last poll saw on GitHub, and how many polls before it saw the same. */
  glance: { digest: string; quietPolls: number } | null;
  /** Whether a poll has asked for a full read. Unlike `changedAt`, this lets the group keep acting on what it knows. */
  wantsRead: boolean;
}

export const DEFAULT_AGENTS = 2;

export function emptyRoster(): Roster {
  return {
    members: [],
    clock: 1,
    changedAt: 1,
    surveyedAt: 0,
    glance: null,
    wantsRead: false,
    setbacks: {},
    hold: null,
  };
}

/** A run's workflow id ends in a bare number, so the ids of queues and stacks cannot collide with one. */
export function queueIdOf(repo: RepoRef): string {
  return `${idPrefixOf(repo)}queue`;
}

export function stackIdOf(repo: RepoRef, lowest: number): string {
  return `${idPrefixOf(repo)}stack-${lowest}`;
}

export function titleOf({ repo, settings, shape }: Pick<GroupConfig, 'repo' | 'settings' | 'shape'>): string {
  const where = `${repo.owner}/${repo.repo}`;
  return shape.kind === 'queue'
    ? `the queue ${settings.labels.queue} of ${where}`
    : `the stack ${listed(shape.numbers.map((number) => `#${number}`))} of ${where}`;
}

export function isLive(run: Report | null): boolean {
  return run !== null && !FINISHED.includes(run.state);
}

export function isUnderWay(state: RunState): boolean {
  return state === 'working' || state === 'waiting';
}

export function isRebaseOverdue({ looksForRebase }: Member, { poll, review }: Waits): boolean {
  return looksForRebase * poll > review;
}

/** Whether something has changed since the members were last read from GitHub. */
export function isStale({ members, changedAt, surveyedAt }: Roster): boolean {
  return changedAt > surveyedAt || members.some((member) => member.changedAt > surveyedAt);
}
