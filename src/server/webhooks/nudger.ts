import { setTimeout as sleep } from 'node:timers/promises';
import { type PullRef, workflowIdOf } from '../../core/pull-ref.js';
import type { LiveRuns } from '../live-runs.js';
import type { Reporting } from '../reporting.js';

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 16_000;
const MOST_BURSTS = 10_000;
const UNHURRIED_GAP_MS = 500;

/** Sends a burst's first nudge at once, and merges the rest into one after each pause. The last is never lost. */
export class Nudger {
  readonly #bursts = new Map<string, { hasMore: boolean }>();
  readonly #unhurried = new Map<string, PullRef>();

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
    } else if (this.#bursts.size < MOST_BURSTS) void this.#follow(ref);
    // The run's own polling notices the change.
    else this.#count('dropped');
  }

  /** One after another: a moved base concerns many runs, and all of them reading at once would hit a limit. */
  inTurn(refs: PullRef[]): void {
    const isIdle = this.#unhurried.size === 0;
    for (const ref of refs) this.#unhurried.set(workflowIdOf(ref), ref);
    if (isIdle) void this.#takeTurns();
  }

  async #takeTurns(): Promise<void> {
    for (const [id, ref] of this.#unhurried) {
      this.now(ref);
      await this.pause(UNHURRIED_GAP_MS);
      // Its base may have moved again during the pause, which puts it at the end of the line.
      const again = this.#unhurried.get(id);
      this.#unhurried.delete(id);
      if (again && again !== ref) this.#unhurried.set(id, again);
    }
  }

  async #follow(ref: PullRef): Promise<void> {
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
      this.reporting.complain(error);
    }
  }

  #count(outcome: string): void {
    this.reporting.metrics.nudges.inc({ outcome });
  }
}
