import type { ActionName, Given } from './actions.js';

/** In the order in which they deserve a person's attention. */
export const RUN_STATES = [
  'needs_human',
  'capped',
  'paused',
  'working',
  'waiting',
  'green',
  'merged',
  'closed',
  'cancelled',
] as const;
export type RunState = (typeof RUN_STATES)[number];

export const FINISHED: RunState[] = ['green', 'merged', 'closed', 'cancelled'];

export type StepName = Exclude<ActionName, 'observe' | 'notify' | 'cleanUp'>;

export type Act<Name extends StepName = StepName> = {
  [N in Name]: {
    kind: 'act';
    action: N;
    given: Given<N>;
    /** What is being done, for people: "fixing src/cart.js:12". */
    summary: string;
    /** What the ledger must remember of the decision once the action is done. */
    memo: N extends keyof Memos ? Memos[N] : null;
  };
}[Name];

interface Memos {
  label: { key: string };
  push: { ci: string };
  requestReview: { isRetry: boolean; answers?: string; after?: string };
  /** For a report: the outcomes that it tells. */
  comment: { reported: Record<string, string> } | null;
}

export interface Wait {
  kind: 'wait';
  state: 'waiting' | 'needs_human' | 'capped';
  summary: string;
  /** When time alone changes the decision. */
  until: number | null;
  /** What a person can do about it. */
  needs: string[];
}

export interface Finish {
  kind: 'finish';
  state: 'green' | 'merged' | 'closed' | 'cancelled';
  summary: string;
}

export const CANCELLED: Finish = { kind: 'finish', state: 'cancelled', summary: 'cancelled' };

export type Step = Act | Wait | Finish;

export function act<Name extends StepName>(
  action: Name,
  summary: string,
  given: Given<Name>,
  ...[memo]: Name extends keyof Memos ? [Memos[Name]] : []
): Act {
  return { kind: 'act', action, summary, given, memo: memo ?? null } as Act;
}

export function wait(summary: string, until: number | null = null): Wait {
  return { kind: 'wait', state: 'waiting', summary, until, needs: [] };
}

export function handOver(needs: string[], until: number | null = null): Wait {
  return { kind: 'wait', state: 'needs_human', summary: 'waiting for a person', until, needs };
}

const LOCAL: StepName[] = ['audit', 'diagnose', 'assess', 'fix'];

/** It writes nothing on GitHub and declares nothing, so it may rest on a read that is not the freshest. */
export function isLocal(step: Step): boolean {
  return step.kind === 'act' && LOCAL.includes(step.action);
}
