import { messageOf } from '../core/errors.js';
import { redact } from '../core/redact.js';
import { oneLine } from '../core/words.js';
import type { Metrics } from './metrics.js';

const QUIET_MS = 60_000;

/** How the server tells its operator what happens. */
export class Reporting {
  #last = { message: '', at: 0 };

  constructor(
    readonly metrics: Metrics,
    private readonly print: (line: string) => void,
  ) {}

  tell(line: string): void {
    this.print(`${new Date().toISOString()} ${oneLine(redact(line), 1000)}`);
  }

  /** An outage fails every delivery in the same way, and is told once a minute. */
  complain(error: unknown): void {
    const message = messageOf(error);
    if (message === this.#last.message && Date.now() - this.#last.at < QUIET_MS) return;
    this.#last = { message, at: Date.now() };
    this.tell(message);
  }
}
