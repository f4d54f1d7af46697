import { CancellationScope, isCancellation, setHandler, workflowInfo } from '@temporalio/workflow';
import { absorbReport, absorbResume } from '../../core/queues/absorb.js';
import { isStale } from '../../core/queues/group.js';
import { isOver, nextMoves } from '../../core/queues/plan.js';
import { type GroupStatus, isResting } from '../../core/queues/status.js';
import { afterSetback } from '../../core/run/setbacks.js';
import { cancel, resume } from '../messages.js';
import { ActionFailed } from '../perform.js';
import { Group } from './group.js';
import * as messages from './messages.js';
import { dismissAll, findRuns, makeMove, survey } from './moves.js';

/** Keeps a history short enough to read in the Temporal UI. */
const MOST_EVENTS = 1000;
const POLLS_PER_READ_AT_REST = 30;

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

/** Read, plan, move. Turns are not dealt here but on each report, so no slow step holds them up. */
async function loop(group: Group): Promise<void> {
  const { charter, roster } = group;
  const { wait } = charter.settings;
  const mayAct = (): boolean => roster.hold === null && Date.now() >= (group.backoff?.until ?? 0);
  let pollAt = 0;
  let unreadPolls = 0;
  const isReadDue = (): boolean =>
    isStale(roster) ||
    unreadPolls >= POLLS_PER_READ_AT_REST ||
    (unreadPolls > 0 && !isResting(charter, roster));
  const hasWork = (): boolean => mayAct() && (isReadDue() || nextMoves(charter, roster).length > 0);
  while (!isOver(charter, roster)) {
    if (isLong()) await group.continueAsNew();
    try {
      if (Date.now() >= pollAt) {
        // The count does not pass through continue-as-new, so each execution begins with a read.
        unreadPolls += pollAt === 0 ? POLLS_PER_READ_AT_REST : 1;
        pollAt = Date.now() + wait.poll;
        await findRuns(group);
      }
      if (mayAct()) {
        if (isReadDue()) {
          await survey(group);
          unreadPolls = 0;
        }
        await Promise.all(nextMoves(charter, roster).map((move) => makeMove(group, move)));
        group.backoff = null;
      }
    } catch (error) {
      if (!(error instanceof ActionFailed)) throw error;
      const backoff = afterSetback(roster, error.setback, Date.now(), wait);
      group.backoff = roster.hold ? null : backoff;
      // What the step rested on may be what is wrong.
      roster.changedAt = ++roster.clock;
    }
    const until = Math.min(pollAt, group.backoff?.until ?? Infinity);
    await group.sleep(until, () => hasWork() || isOver(charter, roster) || isLong());
  }
}

function isLong(): boolean {
  const { historyLength, continueAsNewSuggested } = workflowInfo();
  return historyLength >= MOST_EVENTS || continueAsNewSuggested;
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
  setHandler(messages.report, (report) => {
    absorbReport(roster, report);
    group.update();
  });
}
