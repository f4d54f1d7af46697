import { keyOf } from '../../hash.js';
import type { Labels } from '../../settings.js';

/** One problem that the review gate found. In a `rework` verdict, it becomes a finding. */
export interface GateIssue {
  path: string | null;
  line: number | null;
  problem: string;
  fix: string;
}

/** What the review gate, an independent agent that reads the whole change, said about one commit. */
export interface GateVerdict {
  key: string;
  sha: string;
  verdict: 'approved' | 'rework' | 'human';
  /** Why the pull request goes to a person, or why it was approved without being read. */
  reason?: string;
}

/** The author name on the review gate's findings. It cannot be a real login, since those have no spaces. */
export const GATE_AUTHOR = 'review gate';

export const FORK_REASON = 'It comes from a fork, so a person reviews it.';

const MOST_REWORKS = 3;

/**
 * Returns the key of the next verdict on a commit. A run, a queue and `togreen review` all compute the same key,
 * so only one of them posts. A new `attempt` gives a new key, for when a posted verdict can no longer be found.
 */
export function verdictKey(sha: string, earlier: GateVerdict[], attempt = 0): string {
  return keyOf('verdict', sha, earlier.filter((verdict) => verdict.sha === sha).length, attempt);
}

/** Returns the reason why new issues must go to a person, or null if another round may fix them. */
export function reworkObstacle(earlier: GateVerdict[], isCapped: boolean): string | null {
  if (earlier.filter(({ verdict }) => verdict === 'rework').length >= MOST_REWORKS) {
    return `It has been reworked ${MOST_REWORKS} times, and there are still issues.`;
  }
  return isCapped ? 'There are issues, and the round cap or the budget is reached.' : null;
}

/** What the gate's agent found, or why it could not read the change. */
export type GateAnswer = { issues: GateIssue[] } | { failure: string };

/** A verdict before it is given its commit and key. */
export type Ruling = Pick<GateVerdict, 'verdict' | 'reason'> & { issues: GateIssue[] };

/** @param obstacle from `reworkObstacle` */
export function rulingOn(answer: GateAnswer, obstacle: string | null): Ruling {
  if ('failure' in answer)
    return { verdict: 'human', reason: `It could not be reviewed. ${answer.failure}`, issues: [] };
  const { issues } = answer;
  if (issues.length === 0) return { verdict: 'approved', issues };
  return obstacle === null ? { verdict: 'rework', issues } : { verdict: 'human', reason: obstacle, issues };
}

export function hasLabel(present: string[], label: string): boolean {
  return present.some((name) => name.toLowerCase() === label.toLowerCase());
}

export interface LabelChange {
  add: string | null;
  remove: string[];
}

/**
 * Works out the change that leaves the wanted verdict's label as the only one, or null if none is needed. Without
 * a wanted verdict, it only removes the approved label. A `human` label that a person added is never removed.
 */
export function labelChange(
  present: string[],
  wanted: GateVerdict['verdict'] | null,
  labels: Labels,
  isHoldOurs: boolean,
): LabelChange | null {
  const has = (label: string): boolean => hasLabel(present, label);
  // togreen sets one label at a time, so a `human` label beside another verdict's label was added by a person.
  const isHeld = has(labels.human) && (!isHoldOurs || has(labels.approved) || has(labels.rework));
  const kept = isHeld ? labels.human : wanted && labels[wanted];
  const unwanted = kept === null ? [labels.approved] : [labels.approved, labels.rework, labels.human];
  const change = {
    add: kept !== null && !has(kept) ? kept : null,
    remove: unwanted.filter((label) => label !== kept && has(label)),
  };
  return change.add === null && change.remove.length === 0 ? null : change;
}
