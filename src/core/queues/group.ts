import { idPrefixOf, type RepoRef } from '../pull-ref.js';
import type { Ledger } from '../run/ledger.js';
import type { RunStatus } from '../run/status.js';
import { FINISHED, type RunState } from '../run/step.js';
import type { Settings, Waits } from '../settings.js';
import { listed } from '../words.js';
import type { Tickets } from './turns.js';

/** What a queue or a stack was asked to do. */
export interface Charter {
  repo: RepoRef;
  settings: Settings;
  /** How many of its runs may use an agent at once. */
  agents: number;
  shape: QueueShape | StackShape;
}

export interface QueueShape {
  kind: 'queue';
  watch: boolean;
  defaultBranch: string;
}

export interface StackShape {
  kind: 'stack';
  /** Lowest first. */
  numbers: number[];
  /** The branch that it lands on. */
  trunk: string;
  /** GitHub knows it as a stack, keeps it linear and rebases it. */
  isNative: boolean;
}

/** What GitHub says of a member, read for all of them at once. */
export interface Listed {
  number: number;
  title: string;
  url: string;
  state: 'open' | 'closed' | 'merged';
  /** The tip of its branch, or for a merged one the commit that was merged. */
  head: string;
  branch: string;
  base: string;
  /** In a queue that merges: the merged or closed pull request that left `base` behind. */
  endedParent: number | null;
  mergeCommit: string | null;
  isFork: boolean;
  isConflicting: boolean;
  hasQueueLabel: boolean;
  hasHumanLabel: boolean;
  /** Why togreen may not drive it. */
  refusal: string | null;
}

/** All that a run tells its group. Each report replaces the one before. */
export interface Report extends Pick<RunStatus, 'state' | 'summary' | 'needs' | 'head' | 'round'> {
  number: number;
  /** `joined`: someone else started it, and it takes its turns here. `other`: it does not, or not yet. */
  tie: 'started' | 'joined' | 'other';
  asked: Tickets;
  /** News only to a group that has taken over from a terminated one. */
  granted?: Tickets;
}

/** What Temporal says of a pull request's latest run. */
export interface FoundRun {
  number: number;
  isRunning: boolean;
  /** The workflow id of the group in which it takes its turns. */
  coordinator: string | null;
  shown: Pick<Report, 'state' | 'summary' | 'head' | 'round'> | null;
}

/** Commits from below that a member of a stack has to take in. */
export interface Uptake {
  /** Names it among those that were tried. */
  key: string;
  number: number;
  branch: string;
  head: string;
  /** The base that the pull request is to have. */
  base: string;
  commit: string;
  /** `commit` is what a merge made of this pull request. */
  landed: { number: number; head: string } | null;
  /** GitHub does it, and togreen only looks whether it has. */
  isNative: boolean;
}

export type TakenUp = { kind: 'pushed'; head: string } | { kind: 'needless' | 'conflict' | 'awaited' };

export interface Member {
  pull: Listed;
  run: Report | null;
  granted: Tickets;
  /** Its run has been told of the last change on GitHub. */
  isBriefed: boolean;
  /** The keys of the uptakes that are dealt with. */
  takenUp: string[];
  awaitsRebase: boolean;
  /** How often in a row it was found not rebased. */
  looksForRebase: number;
  /** The head at which it was handed to a person, as a fork is. */
  handedOver: string | null;
  /** By the roster's clock: its last report, and the last event that GitHub must be read after. */
  heardAt: number;
  changedAt: number;
}

/** All that a group remembers. It is plain JSON, and passes through continue-as-new. */
export interface Roster extends Pick<Ledger, 'setbacks' | 'hold'> {
  /** Oldest first in a queue, lowest first in a stack. */
  members: Member[];
  /** Counts events, so that a read of GitHub is known to be older or newer than each. */
  clock: number;
  changedAt: number;
  /** When the last good read began. */
  surveyedAt: number;
  /** What the last poll saw on GitHub, and how many before it saw the same. */
  glance: { digest: string; quietPolls: number } | null;
  /** A poll has asked for a read. Unlike a change, that casts no doubt on what is known. */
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

/** A run's id ends in a number straight after the repository, so none of these can be one. */
export function queueIdOf(repo: RepoRef): string {
  return `${idPrefixOf(repo)}queue`;
}

export function stackIdOf(repo: RepoRef, lowest: number): string {
  return `${idPrefixOf(repo)}stack-${lowest}`;
}

export function titleOf({ repo, settings, shape }: Pick<Charter, 'repo' | 'settings' | 'shape'>): string {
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

export function isStale({ members, changedAt, surveyedAt }: Roster): boolean {
  return changedAt > surveyedAt || members.some((member) => member.changedAt > surveyedAt);
}
