import { expect, test } from '@jest/globals';
import { sendUpdate } from '../../src/client/update.js';
import { raiseCap } from '../../src/workflows/messages.js';

/** What a Temporal server answered when a signal met a run that was continuing as new. */
const DISCARDED =
  '9 FAILED_PRECONDITION: Unable to perform workflow execution update due to unexpected workflow task failure.';

function handleThatFails(times, cause) {
  const sent = [];
  async function executeUpdate(_update, { args }) {
    if (sent.push(args) <= times) throw new Error('Workflow Update failed', { cause: new Error(cause) });
    return null;
  }
  return { sent, executeUpdate };
}

test('an update that Temporal has discarded is sent again', async () => {
  const handle = handleThatFails(1, DISCARDED);

  expect(await sendUpdate(handle, raiseCap, 7)).toBeNull();
  expect(handle.sent).toEqual([[7], [7]]);
});

test.each([
  ['is discarded again and again', DISCARDED, 5],
  ['may have taken effect', '4 DEADLINE_EXCEEDED', 1],
])('it gives up on an update that %s', async (_name, cause, tries) => {
  const handle = handleThatFails(Infinity, cause);

  await expect(sendUpdate(handle, raiseCap, 7)).rejects.toThrow('Workflow Update failed');
  expect(handle.sent).toHaveLength(tries);
});
