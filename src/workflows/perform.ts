import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  CancelledFailure,
  scheduleActivity,
} from '@temporalio/workflow';
import type { ActionName, Given, Job, Result } from '../core/run/actions.js';
import type { Ledger } from '../core/run/ledger.js';
import { afterSuccess, type Setback } from '../core/run/setbacks.js';
import { shorten } from '../core/words.js';

export class ActionFailed extends Error {
  constructor(readonly setback: Setback) {
    super(setback.message);
  }
}

/** Runs one activity, once. The loop retries, and only after it has read GitHub again. */
export function perform<Name extends ActionName>(
  { ref, settings, ledger }: Job & { ledger: Ledger },
  action: Name,
  given: Given<Name>,
  summary: string,
): Promise<Result<Name>> {
  return attempt(ledger, action, [{ ref, settings }, given], summary);
}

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
      // The heartbeat finds a dead worker. Agents, commands and requests have time limits of their own.
      heartbeatTimeout: '10s',
      startToCloseTimeout: '1 day',
      cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    });
    afterSuccess(ledger, action);
    return result;
  } catch (error) {
    if (CancellationScope.current().consideredCancelled) throw new CancelledFailure('The run was cancelled.');
    if (!(error instanceof ActivityFailure)) throw error;
    throw new ActionFailed(setbackOf(action, error));
  }
}

function setbackOf(action: string, { cause }: ActivityFailure): Setback {
  const kind = (['passing', 'obstructed', 'structural'] as const).find(
    (type) => cause instanceof ApplicationFailure && cause.type === type,
  );
  if (!kind)
    return { action, kind: 'passing', message: 'The worker stopped during the last step.', retryAt: null };
  const { message, details } = cause as ApplicationFailure;
  return { action, kind, message, retryAt: typeof details?.[0] === 'number' ? details[0] : null };
}
