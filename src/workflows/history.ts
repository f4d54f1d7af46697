import { workflowInfo } from '@temporalio/workflow';

/** Keeps a history short enough to read in the Temporal UI. */
const MOST_EVENTS = 1000;

/** Whether it is time to continue as new. */
export function isHistoryLong(mostEvents = MOST_EVENTS): boolean {
  const { historyLength, continueAsNewSuggested } = workflowInfo();
  return historyLength >= mostEvents || continueAsNewSuggested;
}
