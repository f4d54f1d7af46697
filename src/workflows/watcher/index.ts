import { CancellationScope, continueAsNew, isCancellation, setHandler } from '@temporalio/workflow';
import { isEnlistment } from '../../core/watcher/roster.js';
import { isHistoryLong } from '../history.js';
import { enlist, type WatcherInput } from './messages.js';
import { Watcher } from './watcher.js';

const MOST_EVENTS = 500;

/** Notices changes for all runs in one repository, and nudges those concerned. The first run to wait starts it. */
export async function watchRepository(input: WatcherInput): Promise<void> {
  const watcher = new Watcher(input);
  setHandler(enlist, (...payloads: unknown[]) => {
    for (const enlistment of payloads.filter(isEnlistment)) watcher.roster.enlist(enlistment, Date.now());
  });
  try {
    while (watcher.roster.size > 0) {
      if (isHistoryLong(MOST_EVENTS)) await continueAsNew<typeof watchRepository>(watcher.carryOver());
      if (await watcher.rest()) await watcher.look();
    }
  } catch (error) {
    if (isCancellation(error)) await CancellationScope.nonCancellable(() => watcher.dismiss());
    throw error;
  }
}
