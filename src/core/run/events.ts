import type { StepFailure } from './step-failures.js';

/** Everything that can happen to a run. */
export type RunEvent =
  | /** The workflow has begun, or has continued as new. */ { kind: 'started'; parent?: string }
  | /** The step under way has returned. */ { kind: 'done'; result: unknown }
  | /** The step under way has thrown, was cancelled, or has lost its worker. */ {
      kind: 'failed';
      failure: Omit<StepFailure, 'action'>;
    }
  | /** No agent slot came free in time, so the step under way never began. */ { kind: 'no_slot' }
  | /** The wait under way is over. */ { kind: 'woke' }
  | Message
  | /** The queue or stack that was sent a report has ended. */ { kind: 'undelivered'; to: string }
  | /** `advance` threw on the previous event, which is a fault in togreen. */ {
      kind: 'crashed';
      message: string;
      /** The previous event was the end of the step under way. */
      isStepOver: boolean;
    }
  | /** Nothing has happened. The status was too long for one payload, and the workflow asks for the rest. */ {
      kind: 'refresh';
    };

/** A Temporal signal or update. Anyone may send one, so its arguments are unchecked. */
export interface Message {
  kind: 'signal' | 'update';
  name: string;
  args: unknown[];
}
