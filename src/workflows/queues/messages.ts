import type { QueryDefinition, SignalDefinition } from '@temporalio/common';
import type {
  GroupConfig,
  FoundRun,
  MemberPull,
  Report,
  Roster,
  BaseUpdateResult,
  BaseUpdate,
} from '../../core/queues/group.js';
import type { GroupStatus } from '../../core/queues/status.js';
import type { Turn } from '../../core/run/turns.js';

// Signals and queries are plain objects here, so that the client can import them without loading the workflow runtime.

export const WORKFLOW_TYPES = { queue: 'drainQueue', stack: 'landStack' } as const;

export interface GroupInput extends GroupConfig {
  /** What continue-as-new carries over. */
  roster?: Roster;
}

/** The names under which Temporal knows the activities. Running workflows have recorded them, so they never change. */
export const ACTIVITY = {
  pollMembers: 'glanceAtMembers',
  listMembers: 'listMembers',
  findRuns: 'findRuns',
  updateFromBase: 'takeUp',
  handOverFork: 'handOverFork',
} as const;

export interface QueueActivities {
  [ACTIVITY.pollMembers]: (config: GroupConfig, numbers: number[]) => Promise<string>;
  [ACTIVITY.listMembers]: (config: GroupConfig, numbers: number[]) => Promise<MemberPull[]>;
  [ACTIVITY.findRuns]: (config: GroupConfig, numbers: number[]) => Promise<FoundRun[]>;
  [ACTIVITY.updateFromBase]: (config: GroupConfig, baseUpdate: BaseUpdate) => Promise<BaseUpdateResult>;
  [ACTIVITY.handOverFork]: (config: GroupConfig, fork: Pick<MemberPull, 'number' | 'head'>) => Promise<null>;
}

// People send these to a group. It also takes the same `cancel` and `resume` signals as a run.
export const status = { type: 'query', name: 'status' } as QueryDefinition<GroupStatus>;
export const config = { type: 'query', name: 'charter' } as QueryDefinition<GroupConfig>;
export const keepWatching = { type: 'signal', name: 'keepWatching' } as SignalDefinition;

// A run sends this to its group.
export const report = { type: 'signal', name: 'report' } as SignalDefinition<[Report]>;

// A group sends these to a run. A run obeys only one group at a time.
/** Tells the run to join the group `from` and to read GitHub again. `base` is the branch that it may merge into. */
export const brief = { type: 'signal', name: 'brief' } as SignalDefinition<
  [from: string, base: string | null]
>;
export const grant = { type: 'signal', name: 'grant' } as SignalDefinition<[turn: Turn, ticket: string]>;
export const release = { type: 'signal', name: 'release' } as SignalDefinition<[from: string]>;
