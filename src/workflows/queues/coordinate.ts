import { CancellationScope, isCancellation, setHandler } from '@temporalio/workflow';
import { absorbReport, absorbResume, isReport } from '../../core/queues/absorb.js';
import { isOver, nextMoves } from '../../core/queues/plan.js';
import { isReadDue } from '../../core/queues/polling.js';
import type { GroupStatus } from '../../core/queues/status.js';
import { cancel, resume } from '../messages.js';
import { ActionFailed } from '../perform.js';
import { Group } from './group.js';
import { findRuns, glance, survey } from './looks.js';
import * as messages from './messages.js';
import { dismissAll, makeMove } from './moves.js';

/** Starts a run for each member and deals out turns, until none is left. */
export async function coordinate(input: messages.GroupInput): Promise<GroupStatus> {
  const group = new Group(input);
  const work = new CancellationScope();
  listen(group, () => {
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
    await CancellationScope.nonCancellable(() => dismissAll(group));
    group.end();
    // Temporal's own cancellation shows as one in its UI.
    if (!isOurSignal) throw error;
  }
  return group.status();
}

/** Look, plan, move. Turns are not dealt here but on each report, so no slow step holds them up. */
async function loop(group: Group): Promise<void> {
  const { charter, roster } = group;
  while (!isOver(charter, roster)) {
    await group.continueIfLong();
    try {
      const isPoll = group.beginPollIfDue();
      // Even a parked group deals turns, so it must learn of a run that has died with one.
      if (isPoll) await findRuns(group);
      if (group.mayAct()) {
        if (isPoll) await glance(group);
        if (isReadDue(roster)) await survey(group);
        await Promise.all(nextMoves(charter, roster).map((move) => makeMove(group, move)));
        group.backoff = null;
      }
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      group.backOff(error.setback);
    }
    await group.sleep();
  }
}

function listen(group: Group, stop: () => void): void {
  const { charter, roster } = group;
  setHandler(messages.status, () => group.status());
  setHandler(messages.charter, () => charter);
  setHandler(cancel, stop);
  setHandler(resume, () => {
    group.backoff = null;
    absorbResume(roster);
  });
  setHandler(messages.keepWatching, () => {
    if (charter.shape.kind === 'queue') charter.shape.watch = true;
  });
  setHandler(messages.report, (report: unknown) => {
    if (isReport(report)) absorbReport(roster, report);
    group.update();
  });
}
