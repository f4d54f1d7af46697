import { keyOf } from '../hash.js';
import type { Labels } from '../settings.js';

export interface GateIssue {
  path: string | null;
  line: number | null;
  problem: string;
  fix: string;
}

/** What the review gate said about one commit. */
export interface GateVerdict {
  key: string;
  sha: string;
  verdict: 'approved' | 'rework' | 'human';
  /** Why it goes to a person, or was approved without a read. */
  reason?: string;
}

/** The author of the gate's findings. No GitHub login has a space. */
export const GATE = 'review gate';

export const FROM_A_FORK = 'It comes from a fork, so a person reviews it.';

const MOST_REWORKS = 3;

/**
 * The key of the next verdict on a commit. A run, a queue and `togreen review` agree on it, so only one of them posts.
 * `attempt` has a verdict made again that was posted and cannot be found.
 */
export function verdictKey(sha: string, earlier: GateVerdict[], attempt = 0): string {
  return keyOf('verdict', sha, earlier.filter((verdict) => verdict.sha === sha).length, attempt);
}

/** Why issues that the gate finds now would go to a person instead of to another round. */
export function reworkObstacle(earlier: GateVerdict[], isCapped: boolean): string | null {
  if (earlier.filter(({ verdict }) => verdict === 'rework').length >= MOST_REWORKS) {
    return `It has been reworked ${MOST_REWORKS} times, and there are still issues.`;
  }
  return isCapped ? 'There are issues, and the round cap or the budget is reached.' : null;
}

export function hasLabel(present: string[], label: string): boolean {
  return present.some((name) => name.toLowerCase() === label.toLowerCase());
}

export interface LabelChange {
  add: string | null;
  remove: string[];
}

/**
 * Leaves exactly the wanted label, or with none wanted only takes the approval away. Null if nothing changes.
 * A person's own hold is never lifted.
 */
export function labelChange(
  present: string[],
  wanted: GateVerdict['verdict'] | null,
  labels: Labels,
  isHoldOurs: boolean,
): LabelChange | null {
  const has = (label: string): boolean => hasLabel(present, label);
  // togreen leaves exactly one label, so a hold beside another verdict's is a person's.
  const isHeld = has(labels.human) && (!isHoldOurs || has(labels.approved) || has(labels.rework));
  const kept = isHeld ? labels.human : wanted && labels[wanted];
  const unwanted = kept === null ? [labels.approved] : [labels.approved, labels.rework, labels.human];
  const change = {
    add: kept !== null && !has(kept) ? kept : null,
    remove: unwanted.filter((label) => label !== kept && has(label)),
  };
  return change.add === null && change.remove.length === 0 ? null : change;
}
