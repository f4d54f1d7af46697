// Runs in a queue or a stack take turns to use the agent, to update their branch and to merge. The workflows of queues
// and stacks import this file and replay it, so change what they use of it only behind `patched`.
import { type Step, wait, type Wait } from './step.js';

/** What a run in a queue or a stack must ask for. `base` is merging the base into the branch. */
export const TURNS = ['base', 'merge', 'agent'] as const;
export type Turn = (typeof TURNS)[number];

/** Each request has a ticket of its own, so a late grant cannot be taken for the answer to a newer one. */
export type Tickets = Partial<Record<Turn, string>>;

/** The turns that a run has asked for, and those that it has been granted. */
export interface TurnRequests {
  asked: Tickets;
  granted: Tickets;
  /** It has used its turn to merge, and keeps it until GitHub or CI has answered. */
  isLanding: boolean;
}

const PURPOSE: Record<Turn, string> = {
  base: 'to merge its base in',
  merge: 'to merge',
  agent: 'with the agent',
};

/** Whether a run that has the turn to merge still has it during a step that does not need it. */
export function keepsMergeTurn(
  step: Step,
  { isLanding }: TurnRequests,
  isMergeTestPending: boolean,
): boolean {
  if (step.kind === 'finish') return false;
  if (step.kind === 'wait') return step.state === 'waiting' && (isLanding || isMergeTestPending);
  return isLanding && step.action !== 'fix';
}

export function holds({ asked, granted }: Pick<TurnRequests, 'asked' | 'granted'>, turn: Turn): boolean {
  return asked[turn] !== undefined && asked[turn] === granted[turn];
}

export function waitFor(turn: Turn): Wait {
  return wait(`waiting for its turn ${PURPOSE[turn]}`);
}
