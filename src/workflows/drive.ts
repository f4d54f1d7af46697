import {
  allHandlersFinished,
  CancellationScope,
  condition,
  continueAsNew,
  isCancellation,
} from '@temporalio/workflow';
import { absorb, begin } from '../core/run/absorb.js';
import { nextStep } from '../core/run/next.js';
import { reconcile } from '../core/run/reconcile.js';
import { afterSetback, pauseFor } from '../core/run/setbacks.js';
import type { RunStatus } from '../core/run/status.js';
import { CANCELLED, type Finish, isLocal, type Step } from '../core/run/step.js';
import type { Snapshot } from '../core/snapshot.js';
import { isHistoryLong } from './history.js';
import { listen } from './listen.js';
import type { RunInput } from './messages.js';
import { ActionFailed, perform } from './perform.js';
import { Run } from './run.js';

/** One pull request, from its first read to its ending. */
export async function drivePullRequest(input: RunInput): Promise<RunStatus> {
  const run = new Run(input);
  const work = new CancellationScope();
  listen(run, () => {
    run.ledger.isCancelled = true;
    work.cancel();
  });
  try {
    await finish(run, await work.run(() => loop(run)));
  } catch (error) {
    if (!isCancellation(error)) throw error;
    await finish(run, CANCELLED);
    // Temporal's own cancellation shows as one in its UI.
    if (!run.ledger.isCancelled) throw error;
  }
  return run.status();
}

/** Observe, decide, act. Timers and people only wake the loop, or add a decision to the ledger. */
async function loop(run: Run): Promise<Finish> {
  for (;;) {
    await continueIfLong(run);
    try {
      const step = stepWithoutReading(run) ?? decide(run, await run.observe());
      if (!(await run.turns.admit(step))) continue;
      if (step.kind === 'finish') return step;
      if (step.kind === 'wait') {
        await run.sleep(step, pauseFor(step, Date.now(), run.watchedMs, run.settings.wait));
        continue;
      }
      run.start(step);
      begin(run.moment(), step);
      const result = await perform(run, step.action, step.given, run.headline());
      absorb(run.moment(), step, result);
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      const backoff = afterSetback(run.ledger, error.setback, Date.now(), run.settings.wait);
      await run.sleep(backoff, (backoff.until ?? 0) - Date.now());
    }
  }
}

function decide({ ledger, settings }: Run, snapshot: Snapshot): Step {
  reconcile(ledger, snapshot, settings);
  return nextStep(snapshot, ledger, settings);
}

/** One local step may follow another on the same read. Every write and every verdict gets a fresh one. */
function stepWithoutReading(run: Run): Step | null {
  const snapshot = run.recentSnapshot();
  const step = snapshot && decide(run, snapshot);
  return step && isLocal(step) ? step : null;
}

async function continueIfLong(run: Run): Promise<void> {
  if (!isHistoryLong()) return;
  await condition(allHandlersFinished);
  await continueAsNew<typeof drivePullRequest>(run.carryOver());
}

async function finish(run: Run, { state, summary }: Finish): Promise<void> {
  run.show({ state, summary, needs: [] });
  await CancellationScope.nonCancellable(() => run.notify());
  // A worktree that stays behind is only a cache.
  await CancellationScope.nonCancellable(() => perform(run, 'cleanUp', null, 'Removing the worktree')).catch(
    () => null,
  );
}
