import type { SignalDefinition } from '@temporalio/common';
import { CancellationScope, getExternalWorkflowHandle } from '@temporalio/workflow';

/** False if that workflow has ended. It goes out also while the sender is being cancelled. */
export function send<Args extends unknown[]>(
  workflowId: string,
  signal: SignalDefinition<Args>,
  ...args: Args
): Promise<boolean> {
  return CancellationScope.nonCancellable(() =>
    getExternalWorkflowHandle(workflowId).signal(signal, ...args),
  ).then(
    () => true,
    () => false,
  );
}
