import { type Step, wait, type Wait } from '../run/step.js';
import type { Settings } from '../settings.js';

/** What a run in a queue or a stack must ask for. `base` is merging the base into the branch. */
export const TURNS = ['base', 'merge', 'agent'] as const;
export type Turn = (typeof TURNS)[number];

/** Each request has a ticket of its own, so a late grant cannot be taken for the answer to a newer one. */
export type Tickets = Partial<Record<Turn, string>>;

/** A run's side of its turns. */
export interface Claims {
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

const AGENT_ACTIONS: string[] = ['assess', 'fix', 'review', 'sweep'];

/** In the order in which they are asked for. The agent comes last, so whoever has it waits for nothing else. */
export function turnsFor(step: Step, { merge }: Pick<Settings, 'merge'>): Turn[] {
  if (step.kind !== 'act') return [];
  if (step.action === 'merge') return ['merge'];
  // Each merge puts all the others behind again, so only the next one to merge is brought up to date.
  if (step.action === 'updateBranch') return merge === 'off' ? ['base'] : ['base', 'merge'];
  if (step.action === 'fix' && step.given.goal.kind === 'conflict') return ['base', 'agent'];
  return AGENT_ACTIONS.includes(step.action) ? ['agent'] : [];
}

/** Whether a run that has the turn to merge still has it during a step that does not need it. */
export function keepsMergeTurn(step: Step, { isLanding }: Claims, isMergeTestPending: boolean): boolean {
  if (step.kind === 'finish') return false;
  if (step.kind === 'wait') return step.state === 'waiting' && (isLanding || isMergeTestPending);
  return isLanding && step.action !== 'fix';
}

export function holds({ asked, granted }: Pick<Claims, 'asked' | 'granted'>, turn: Turn): boolean {
  return asked[turn] !== undefined && asked[turn] === granted[turn];
}

export function waitFor(turn: Turn): Wait {
  return wait(`waiting for its turn ${PURPOSE[turn]}`);
}
