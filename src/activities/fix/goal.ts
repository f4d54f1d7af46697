import type { Task } from '../../agents/agent.js';
import type { Score } from '../../core/finding.js';
import type { FixOrder } from '../../core/run/actions.js';
import type { Slice } from '../../core/run/ledger.js';
import type { Change } from '../../core/triage/change.js';
import type { Scope } from '../../workspace/scope.js';
import type { Context } from '../context.js';
import type { Workshop } from '../workshop.js';

export interface Assignment {
  context: Context;
  workshop: Workshop;
  order: FixOrder;
}

export type EditTask = 'fix' | 'fix_ci' | 'resolve_conflicts';

/** What differs between fixing findings, fixing CI and resolving a conflict. */
export interface Goal {
  /** The tree that the agent starts from. */
  start: string;
  /** Null when there is nothing for an agent to do. */
  task: Task<EditTask> | null;
  /** Which of the changed files belong to the fix. */
  scope(tree: string, files: string[]): Promise<Scope>;
  /** Why this tree cannot be what the agent claims, if it cannot. */
  doubt(tree: string, files: string[], changes: Slice['changes']): Promise<string | null>;
  /** The careful score of one finding, given the real diff. */
  score(id: string, change: Change, patch: string): Score;
  subject(summaries: string[]): string;
}

export function needingApproval(score: Score, reasons: string[]): Score {
  if (reasons.length === 0) return score;
  const tier = score.tier === 'auto' ? 'confirm' : score.tier;
  return { ...score, tier, overrides: [...score.overrides, ...reasons] };
}

/** CI fixes and merges have no text to score, so only the rules for confirmation apply to them. */
export const UNSCORED: Score = { score: 50, tier: 'auto', signals: [], overrides: [] };
