import { CancellationScope, isCancellation, setHandler } from '@temporalio/workflow';
import { applyReport, applyResume, isReport } from '../../core/queues/apply.js';
import { isOver, nextActions } from '../../core/queues/plan.js';
import { isReadDue } from '../../core/queues/polling.js';
import type { GroupStatus } from '../../core/queues/status.js';
import { cancel, resume } from '../messages.js';
import { ActionFailed } from '../attempt.js';
import { Group } from './group.js';
import { findRuns, pollMembers, readMembers } from './reads.js';
import * as messages from './messages.js';
import { cancelOrReleaseAll, performAction } from './actions.js';

/**
 * The body of the queue and stack workflows. It starts a run for each member and grants turns until all runs have
 * ended.
 */
export async function coordinate(input: messages.GroupInput): Promise<GroupStatus> {
  const group = new Group(input);
  const work = new CancellationScope();
  setHandlers(group, () => {
    group.isCancelled = true;
    work.cancel();
  });
  try {
    await work.run(() => loop(group));
    group.end();
  } catch (error) {
    if (!isCancellation(error)) throw error;
    const isOurSignal = group.isCancelled;
    group.isCancelled = true;
    await CancellationScope.nonCancellable(() => cancelOrReleaseAll(group));
    group.end();
    // A cancellation that came from Temporal is rethrown, so that its UI shows the workflow as cancelled.
    if (!isOurSignal) throw error;
  }
  return group.status();
}

/**
 * Reads GitHub and acts on it until the group is over. Turns are also granted on each report, so a slow activity
 * does not delay them.
 */
async function loop(group: Group): Promise<void> {
  const { config, roster } = group;
  while (!isOver(config, roster)) {
    await group.continueIfLong();
    try {
      const isPoll = group.beginPollIfDue();
      // A group that has stopped after an error still grants turns, so it must notice a run that died while it held
      // one.
      if (isPoll) await findRuns(group);
      if (group.mayAct()) {
        if (isPoll) await pollMembers(group);
        if (isReadDue(roster)) await readMembers(group);
        await Promise.all(nextActions(config, roster).map((action) => performAction(group, action)));
        group.backoff = null;
      }
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      group.backOff(error.failure);
    }
    await group.sleep();
  }
}

function setHandlers(group: Group, stop: () => void): void {
  const { config, roster } = group;
  setHandler(messages.status, () => group.status());
  setHandler(messages.config, () => config);
  setHandler(cancel, stop);
  setHandler(resume, () => {
    group.backoff = null;
    applyResume(roster);
  });
  setHandler(messages.keepWatching, () => {
    if (config.shape.kind === 'queue') config.shape.watch = true;
  });
  setHandler(messages.report, (report: unknown) => {
    if (isReport(report)) applyReport(roster, report);
    group.grantTurnsAndShowStatus();
  });
}
