import {
  ActivityCancellationType,
  ActivityFailure,
  CancellationScope,
  CancelledFailure,
  scheduleActivity,
} from '@temporalio/workflow';
import type { Ledger } from '../core/run/ledger.js';
import { afterSuccess, type StepFailure } from '../core/run/step-failures.js';
import { shorten } from '../core/words.js';
import { failureOf } from './failure.js';

const REQUESTS_LIMIT = '30m';
/** The first fetch of a large repository is slow. */
const FETCHING_LIMIT = '90m';

export class ActionFailed extends Error {
  constructor(readonly failure: StepFailure) {
    super(failure.message);
  }
}

/** Runs one activity of a queue, a stack or a watcher, once. Its loop retries, after it has looked again. */
export async function attempt<Value>(
  ledger: Pick<Ledger, 'setbacks'>,
  action: string,
  args: unknown[],
  summary: string,
): Promise<Value> {
  try {
    const result = await scheduleActivity<Value>(action, args, {
      summary: shorten(summary, 120),
      retry: { maximumAttempts: 1 },
      // A missed heartbeat finds a dead worker long before the time limit does.
      heartbeatTimeout: '10s',
      startToCloseTimeout: action === 'takeUp' ? FETCHING_LIMIT : REQUESTS_LIMIT,
      cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    });
    afterSuccess(ledger, action);
    return result;
  } catch (error) {
    if (CancellationScope.current().consideredCancelled) throw new CancelledFailure('The run was cancelled.');
    if (!(error instanceof ActivityFailure)) throw error;
    throw new ActionFailed({ action, ...failureOf(error.cause) });
  }
}
