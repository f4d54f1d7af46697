import { messageOf } from '../core/errors.js';
import { redact } from '../core/redact.js';
import { oneLine } from '../core/words.js';
import type { Metrics } from './metrics.js';

const REPEAT_GAP_MS = 60_000;

/** Holds the server's log and metrics. */
export class Reporting {
  #last = { message: '', at: 0 };

  constructor(
    readonly metrics: Metrics,
    private readonly print: (line: string) => void,
  ) {}

  log(line: string): void {
    this.print(`${new Date().toISOString()} ${oneLine(redact(line), 1000)}`);
  }

  /** An outage makes every delivery fail in the same way, so a repeated error is logged only once a minute. */
  logError(error: unknown): void {
    const message = messageOf(error);
    if (message === this.#last.message && Date.now() - this.#last.at < REPEAT_GAP_MS) return;
    this.#last = { message, at: Date.now() };
    this.log(message);
  }
}
