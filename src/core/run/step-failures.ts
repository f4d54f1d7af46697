// How to wait after a failed step. The workflows of queues and stacks import this file and replay it, so a change to
// what it returns can break their running workflows. Make such a change behind `patched`, in the workflow.
import type { Waits } from '../settings.js';
import { clockTime } from '../words.js';
import type { Ledger } from './ledger.js';
import { handOver, wait, type Wait } from './step.js';

/**
 * An activity that threw. A `passing` failure goes away by itself, an `obstructed` one needs a person and is retried
 * meanwhile, and a `structural` one is not expected to go away.
 */
export interface StepFailure {
  action: string;
  kind: 'passing' | 'obstructed' | 'structural';
  message: string;
  retryAt: number | null;
  /** The activity did not report this failure itself: its worker died, or it ran past its time limit. */
  isUnreported?: boolean;
}

const WHILE_PARKED = 15 * 60_000;
const FIRST_BACKOFF = 1000;
const LONGEST_BACKOFF = 5 * 60_000;

/** Returns the wait before the next attempt. A second structural failure in a row pauses the run. */
export function afterStepFailure(
  ledger: Pick<Ledger, 'setbacks' | 'hold'>,
  failure: StepFailure,
  now: number,
  { poll }: Waits,
): Wait {
  const { action, kind, message, retryAt } = failure;
  const earlier = ledger.setbacks[action];
  const count = (earlier?.count ?? 0) + 1;
  if (kind === 'structural' && earlier?.kind === 'structural') {
    ledger.hold ??= { by: 'error', cause: message };
    return handOver([message], now + WHILE_PARKED);
  }
  ledger.setbacks[action] = { kind, count };
  const backoff = Math.min(Math.min(FIRST_BACKOFF, poll) * 2 ** (count - 1), LONGEST_BACKOFF);
  if (kind === 'obstructed') return handOver([message], retryAt ?? now + backoff);
  const until = Math.max(retryAt ?? 0, now + backoff);
  return wait(`trying again${retryAt === null ? '' : ` at ${clockTime(until)}`}: ${message}`, until);
}

export function afterSuccess(ledger: Pick<Ledger, 'setbacks'>, action: string): void {
  ledger.setbacks[action] = undefined;
}

/**
 * Returns how long to sleep. If the watcher will wake the run, its timer is only for deadlines and for what the
 * watcher cannot see.
 */
export function pauseFor({ until }: Wait, now: number, watchedMs: number, { poll }: Waits): number {
  // A deadline that has just passed needs one more read, but clocks that differ must not make that a busy loop.
  const untilDeadline = Math.max((until ?? Infinity) - now, Math.min(poll, 250));
  return Math.ceil(Math.min(Math.max(poll, watchedMs), untilDeadline));
}
