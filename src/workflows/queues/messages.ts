import type { QueryDefinition, SignalDefinition } from '@temporalio/common';
import type { Charter, FoundRun, Listed, Report, Roster, TakenUp, Uptake } from '../../core/queues/group.js';
import type { GroupStatus } from '../../core/queues/status.js';
import type { Turn } from '../../core/queues/turns.js';

// Plain objects, since the client shares this file and must not pay for loading the workflow runtime.

export const WORKFLOW_TYPES = { queue: 'drainQueue', stack: 'landStack' } as const;

export interface GroupInput extends Charter {
  /** What continue-as-new carries over. */
  roster?: Roster;
}

export interface QueueActivities {
  glanceAtMembers: (charter: Charter, numbers: number[]) => Promise<string>;
  listMembers: (charter: Charter, numbers: number[]) => Promise<Listed[]>;
  findRuns: (charter: Charter, numbers: number[]) => Promise<FoundRun[]>;
  takeUp: (charter: Charter, uptake: Uptake) => Promise<TakenUp>;
  handOverFork: (charter: Charter, fork: Pick<Listed, 'number' | 'head'>) => Promise<null>;
}

// From people to a group, besides a run's `cancel` and `resume`.
export const status = { type: 'query', name: 'status' } as QueryDefinition<GroupStatus>;
export const charter = { type: 'query', name: 'charter' } as QueryDefinition<Charter>;
export const keepWatching = { type: 'signal', name: 'keepWatching' } as SignalDefinition;

// From a run to its group.
export const report = { type: 'signal', name: 'report' } as SignalDefinition<[Report]>;

// From a group to a run, which heeds one group only.
export const brief = { type: 'signal', name: 'brief' } as SignalDefinition<
  [from: string, base: string | null]
>;
export const grant = { type: 'signal', name: 'grant' } as SignalDefinition<[turn: Turn, ticket: string]>;
export const release = { type: 'signal', name: 'release' } as SignalDefinition<[from: string]>;
