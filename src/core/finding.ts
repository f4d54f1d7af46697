import type { BotId, Severity } from './settings.js';

/** One thing that a reviewer objects to, without its text. */
export interface FindingRef {
  id: string;
  /** Null for a person. */
  bot: BotId | null;
  author: string;
  path: string | null;
  line: number | null;
  /** The first line of its text, shortened. */
  title: string;
  url: string;
  /** It has no thread, so it is answered in the round's report. */
  hidden: boolean;
  threadId: string | null;
  severity: Severity | null;
  /** Equal for findings that say the same about the same file. */
  fingerprint: string;
  /** Equal for findings that suggest the same text for the same lines. */
  remedy: string | null;
  /** The commit that was reviewed. */
  commit: string | null;
  /** Set when the text is a block that no adapter could read. */
  warning?: string;
}

export interface Finding extends FindingRef {
  body: string;
  /** Where it was made; the lines may have moved since. */
  origin: { commit: string | null; startLine: number | null; line: number | null };
  suggestion: string | null;
  /** What people with write access added to its thread. */
  replies: { id: string; author: string; body: string }[];
}

export const CLASSIFICATIONS = [
  'valid_fix_required',
  'valid_but_already_fixed',
  'stale_or_outdated',
  'duplicate',
  'non_actionable_preference',
  'conflicts_with_spec',
  'false_premise',
  'needs_human_decision',
] as const;
export type Classification = (typeof CLASSIFICATIONS)[number];

/** What came of an agent's attempt to refute a finding. */
export interface Assessment {
  classification: Classification;
  reason: string;
  /** A concrete way to fix it. */
  approach?: string;
  nature?: 'bug' | 'security' | 'other';
  /** The id of the finding that a `duplicate` repeats. */
  duplicateOf?: string;
  /** For `conflicts_with_spec`: the accepted requirement, quoted. */
  requirement?: string;
  questions?: string[];
  /** Files that the fix needs besides the flagged one. */
  files?: string[];
}

export const DISPOSITIONS = [
  'fixed',
  'deferred',
  'answered',
  'resolved_with_evidence',
  'rejected',
  'resolved_by_reviewer',
  'left_open',
] as const;
export type Disposition = (typeof DISPOSITIONS)[number];

export function isSettled(disposition: Disposition | undefined): boolean {
  return disposition !== undefined && disposition !== 'left_open';
}

/** Most careful last. */
export const TIERS = ['auto', 'confirm', 'human'] as const;
export type Tier = (typeof TIERS)[number];

export interface Score {
  score: number;
  tier: Tier;
  signals: { name: string; points: number }[];
  /** Sentences for rules that set the tier against the points, such as "it asks to refactor". */
  overrides: string[];
}

export function placeOf({ path, line }: Pick<FindingRef, 'path' | 'line'>): string {
  if (path === null) return 'the pull request';
  return line === null ? path : `${path}:${line}`;
}
