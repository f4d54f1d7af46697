import type { SignalDefinition } from '@temporalio/common';
import { CancellationScope, getExternalWorkflowHandle } from '@temporalio/workflow';

/** Signals another workflow, even while the sender is being cancelled. Returns false if that workflow has ended. */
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
