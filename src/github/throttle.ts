import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { PassingError } from '../core/errors.js';
import { clockTime } from '../core/words.js';
import type { Resource } from './rate-limits.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

// GitHub allows 100 at once, 900 a minute to each REST endpoint, 2,000 to GraphQL, and 500 writes an hour.
const MOST_AT_ONCE = 20;
const BURST = 100;
const PER_MINUTE: Record<Resource, number> = { core: 750, graphql: 1500 };
const WRITES_PER_HOUR = 450;

/** Keeps a token below GitHub's secondary limits, which no header announces. */
export class Throttle {
  /** Runs a request once few enough others are under way. */
  readonly inSlot = pLimit(MOST_AT_ONCE);
  /** For each route, the time by which its requests so far would all have been sent at the steady rate. */
  readonly #caughtUpAt = new Map<string, number>();
  #writtenAt: number[] = [];
  #lastWriteAt = -Infinity;

  async waitToSend(resource: Resource, route: string, signal?: AbortSignal): Promise<void> {
    const now = performance.now();
    const gap = MINUTE / PER_MINUTE[resource];
    const caughtUpAt = Math.max(this.#caughtUpAt.get(route) ?? now, now) + gap;
    this.#caughtUpAt.set(route, caughtUpAt);
    await pause(caughtUpAt - BURST * gap - now, signal);
  }

  /**
   * Waits until the next write is due. At the hourly limit it throws instead, since an activity cannot wait that
   * long.
   */
  async waitToWrite(gapMs: number, signal?: AbortSignal): Promise<void> {
    this.#writtenAt = this.#writtenAt.filter((at) => at > Date.now() - HOUR);
    const oldest = this.#writtenAt.at(-WRITES_PER_HOUR);
    if (oldest !== undefined) {
      throw new PassingError(
        `${WRITES_PER_HOUR} writes in an hour are close to GitHub's rate limit. The next may follow at ${clockTime(oldest + HOUR)}.`,
        oldest + HOUR,
      );
    }
    const now = performance.now();
    this.#lastWriteAt = Math.max(now, this.#lastWriteAt + gapMs);
    this.#writtenAt.push(Date.now() + (this.#lastWriteAt - now));
    await pause(this.#lastWriteAt - now, signal);
  }
}

async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  if (ms >= 1) await sleep(ms, undefined, { signal });
}
