import {
  allHandlersFinished,
  CancellationScope,
  CancelledFailure,
  condition,
  continueAsNew,
  patched,
  workflowInfo,
} from '@temporalio/workflow';
import type { RunStatus } from '../../core/run/status.js';
import { loadFrozenRun } from '../frozen/run-0.1.0.js';
import { isHistoryLong } from '../history.js';
import type { RunInput } from '../messages.js';
import { listen } from './listen.js';
import { perform } from './perform.js';
import type { Instruction, View } from './protocol.js';
import { Run } from './run.js';

/** Drives one pull request. A run that release 0.1.0 began lacks the patch, so it replays on that release's code. */
export function drivePullRequest(input: RunInput): Promise<RunStatus> {
  return patched('engine-2') ? drive(input) : loadFrozenRun()(input);
}

async function drive(input: RunInput): Promise<RunStatus> {
  const run = new Run(input);
  void run.handle({ kind: 'started', parent: workflowInfo().parent?.workflowId });
  listen(run);
  // Temporal's own cancellation ends the run as the signal does, and then shows as a cancellation in its UI.
  const workflowScope = CancellationScope.current();
  workflowScope.cancelRequested.catch(() => run.handle({ kind: 'signal', name: 'cancel', args: [] }));

  await CancellationScope.nonCancellable(() => loop(run));
  const { status } = run.held.view as View;
  if (workflowScope.consideredCancelled && status.state === 'cancelled')
    throw new CancelledFailure('The run was cancelled.');
  return status;
}

async function loop(run: Run): Promise<void> {
  const hasNext = (): boolean => run.next !== null;
  const mayClose = (): boolean => run.isIdle() && allHandlersFinished();
  for (;;) {
    await condition(hasNext);
    const step = run.next as Instruction;
    run.next = null;

    if (step.kind === 'finish') return condition(mayClose);
    if (step.kind === 'wait') {
      // A message that ends the wait brings the next step with it.
      const { ms, summary } = step.timer;
      if (!(await condition(hasNext, ms, { summary }))) await run.handle({ kind: 'woke' });
    } else if (step.mayContinueAsNew && isHistoryLong()) {
      await condition(mayClose);
      await continueAsNew<typeof drivePullRequest>(run.held.run);
    } else {
      run.scope = new CancellationScope();
      await run.handle(await run.scope.run(() => perform(run.held.run, step)));
    }
  }
}
