import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { asyncLocalStorage } from '@temporalio/activity';
import { Harness } from '../../src/activities/harness.js';
import { barrier } from '../support/waiting.js';

// A real worker gives up before its server only now and then, so `test/crashes/money.slow.ts` cannot be relied on here.

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

test.each([
  ['timedOut', 0],
  ['notFound', 0],
  ['cancelRequested', 3],
])('a step that goes on after %s sends %i more heartbeats in 3 seconds', async (reason, expected) => {
  const activity = {
    info: { activityType: 'fix' },
    cancellationSignal: new AbortController().signal,
    cancellationDetails: undefined,
    heartbeat: jest.fn(),
    log: { info() {} },
    metricMeter: { createCounter: () => ({ add() {} }), createHistogram: () => ({ record() {} }) },
  };
  const { passed, open } = barrier();
  const step = asyncLocalStorage.run(activity, () => new Harness(async () => ({})).run({}, () => passed));
  await jest.advanceTimersByTimeAsync(2000);
  expect(activity.heartbeat).toHaveBeenCalledTimes(2);

  activity.cancellationDetails = { [reason]: true };
  await jest.advanceTimersByTimeAsync(3000);

  expect(activity.heartbeat).toHaveBeenCalledTimes(2 + expected);
  open();
  await step;
});
