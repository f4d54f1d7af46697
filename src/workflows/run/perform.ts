import { ActivityFailure, isCancellation, scheduleActivity, TimeoutFailure } from '@temporalio/workflow';
import type { Job } from '../../core/run/actions.js';
import type { RunEvent } from '../../core/run/events.js';
import { failureOf } from '../failure.js';
import type { Instruction } from './protocol.js';

/** Runs a step's activity once, and returns how it ended. */
export async function perform(
  { ref, settings }: Job,
  { action, given, caller, options }: Extract<Instruction, { kind: 'act' }>,
): Promise<RunEvent> {
  try {
    return {
      kind: 'done',
      result: await scheduleActivity(action, [{ ref, settings }, given, caller], options),
    };
  } catch (error) {
    if (!(error instanceof ActivityFailure) && !isCancellation(error)) throw error;
    const { cause } = error as Error;
    const isUnstarted = cause instanceof TimeoutFailure && cause.timeoutType === 'SCHEDULE_TO_START';
    return isUnstarted ? { kind: 'no_slot' } : { kind: 'failed', failure: failureOf(cause) };
  }
}
