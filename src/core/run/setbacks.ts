import type { Waits } from '../settings.js';
import { clockTime } from '../words.js';
import type { Ledger } from './ledger.js';
import { handOver, wait, type Wait } from './step.js';

/** An action that threw. It is never a verdict. */
export interface Setback {
  action: string;
  kind: 'passing' | 'obstructed' | 'structural';
  message: string;
  retryAt: number | null;
}

const WHILE_PARKED = 15 * 60_000;
const FIRST_BACKOFF = 1000;
const LONGEST_BACKOFF = 5 * 60_000;

/** How to wait after a setback. The second structural one in a row parks the run. */
export function afterSetback(
  ledger: Pick<Ledger, 'setbacks' | 'hold'>,
  setback: Setback,
  now: number,
  { poll }: Waits,
): Wait {
  const { action, kind, message, retryAt } = setback;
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

/** A run that is watched needs its own timer only for deadlines, and for what the watcher cannot see. */
export function pauseFor({ until }: Wait, now: number, watchedMs: number, { poll }: Waits): number {
  // A deadline that has just passed needs one more read, but clocks that differ must not make that a busy loop.
  const untilDeadline = Math.max((until ?? Infinity) - now, Math.min(poll, 250));
  return Math.ceil(Math.min(Math.max(poll, watchedMs), untilDeadline));
}
