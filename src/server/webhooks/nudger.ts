import { setTimeout as sleep } from 'node:timers/promises';
import { type PullRef, workflowIdOf } from '../../core/pull-ref.js';
import type { LiveRuns } from '../live-runs.js';
import type { Reporting } from '../reporting.js';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 16_000;
const MAX_BURSTS = 10_000;
const STAGGER_GAP_MS = 500;

/** Nudges a run at once, and merges the nudges that follow into one per pause. The last one is always sent. */
export class Nudger {
  readonly #bursts = new Map<string, { hasMore: boolean }>();
  readonly #staggerQueue = new Map<string, PullRef>();

  constructor(
    private readonly runs: Pick<LiveRuns, 'nudge'>,
    private readonly reporting: Reporting,
    private readonly pause: (ms: number) => Promise<void> = (ms) => sleep(ms, undefined, { ref: false }),
  ) {}

  now(ref: PullRef): void {
    const burst = this.#bursts.get(workflowIdOf(ref));
    if (burst) {
      burst.hasMore = true;
      this.#count('merged');
    } else if (this.#bursts.size < MAX_BURSTS) void this.#sendBurst(ref);
    // A dropped nudge only delays the run, whose own polling notices the change.
    else this.#count('dropped');
  }

  /** Nudges runs one by one. A push to a base branch concerns many, and reading all at once would hit a rate limit. */
  staggered(refs: PullRef[]): void {
    const isIdle = this.#staggerQueue.size === 0;
    for (const ref of refs) this.#staggerQueue.set(workflowIdOf(ref), ref);
    if (isIdle) void this.#sendStaggered();
  }

  async #sendStaggered(): Promise<void> {
    for (const [id, ref] of this.#staggerQueue) {
      this.now(ref);
      await this.pause(STAGGER_GAP_MS);
      // If the base moved again during the pause, the run goes to the end of the queue.
      const again = this.#staggerQueue.get(id);
      this.#staggerQueue.delete(id);
      if (again && again !== ref) this.#staggerQueue.set(id, again);
    }
  }

  async #sendBurst(ref: PullRef): Promise<void> {
    const burst = { hasMore: true };
    this.#bursts.set(workflowIdOf(ref), burst);
    for (let ms = FIRST_PAUSE_MS; burst.hasMore; ms = Math.min(2 * ms, LONGEST_PAUSE_MS)) {
      burst.hasMore = false;
      await this.#send(ref);
      await this.pause(ms);
    }
    this.#bursts.delete(workflowIdOf(ref));
  }

  async #send(ref: PullRef): Promise<void> {
    try {
      this.#count((await this.runs.nudge(ref)) ? 'sent' : 'no_run');
    } catch (error) {
      this.#count('failed');
      this.reporting.logError(error);
    }
  }

  #count(outcome: string): void {
    this.reporting.metrics.nudges.inc({ outcome });
  }
}
