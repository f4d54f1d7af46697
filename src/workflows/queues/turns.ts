import type { RunStatus } from '../../core/run/status.js';
import type { Step } from '../../core/run/step.js';
import type { Run } from '../run.js';

/** A run's side of a queue or a stack. */
export class Turns {
  constructor(
    readonly run: Run,
    readonly coordinator: string | undefined,
  ) {}

  /** Called before every step. False has the loop decide anew, as it must after any wait here. */
  admit(_step: Step): Promise<boolean> {
    return Promise.resolve(true);
  }

  /** Called whenever the run's state or summary changes. */
  tell(_status: RunStatus): void {}
}
