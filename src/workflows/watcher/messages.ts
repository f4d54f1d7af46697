import type { SignalDefinition } from '@temporalio/common';
import { idPrefixOf, type RepoRef } from '../../core/pull-ref.js';
import type { Enlistment, Entry, Target } from '../../core/watcher/roster.js';
import type { Sightings } from '../../core/watcher/sign.js';
import type { Trouble } from '../../core/watcher/trouble.js';

export const WATCHER_TYPE = 'watchRepository';

export function watcherIdOf(repo: RepoRef): string {
  return `${idPrefixOf(repo)}watcher`;
}

export interface WatcherInput {
  repo: RepoRef;
  /** What continue-as-new carries over. */
  carried?: { entries: Entry[]; lookedAt: number; sweptAt: number; trouble: Trouble | null };
}

export interface WatcherMemo {
  /** How many runs it watches. Zero once it is stopping. */
  watched: number;
}

export const enlist = { type: 'signal', name: 'enlist' } as SignalDefinition<Enlistment[]>;

export interface Lookout {
  repo: RepoRef;
  isPaced: boolean;
}

export interface WatcherActivities {
  glanceClosely: (lookout: Lookout, targets: Target[]) => Promise<Sightings>;
  glanceFromAfar: (lookout: Lookout, numbers: number[]) => Promise<Sightings>;
  sweepPulls: (lookout: Lookout, numbers: number[]) => Promise<Sightings>;
}
