import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { Worker } from '@temporalio/worker';
import { quietenRuntime } from '../../dist/worker/logging.js';
import * as workflows from '../../dist/workflows/index.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const filesIn = (folder, ending) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

const recordings = filesIn('test/histories', '.json.gz').map((file) => {
  const history = JSON.parse(gunzipSync(readFileSync(join(root, file))).toString());
  const { workflowId, workflowType } = history.events[0].workflowExecutionStartedEventAttributes;
  return { file, history, workflowId, type: workflowType.name };
});
const events = recordings.flatMap(({ history }) => history.events);

quietenRuntime();

/** The message of each history's failure, by its file. */
async function replay(histories) {
  const workflowBundle = { codePath: join(root, 'dist/workflow-bundle.js') };
  const results = [];
  for await (const { error } of Worker.runReplayHistories({ workflowBundle }, histories)) {
    results.push([histories[results.length].file, error?.message]);
  }
  return Object.fromEntries(results);
}

test('every recorded history replays on this build', async () => {
  expect(await replay(recordings)).toStrictEqual(
    Object.fromEntries(recordings.map(({ file }) => [file, undefined])),
  );
});

test('a history that this build would not have made does not replay', async () => {
  const changed = structuredClone(recordings.find(({ type }) => type === 'drivePullRequest'));
  const scheduled = changed.history.events.find((event) => event.activityTaskScheduledEventAttributes);
  scheduled.activityTaskScheduledEventAttributes.activityType.name = 'somethingElse';

  expect((await replay([changed]))[changed.file]).toMatch(/nondeterminism/i);
});

test('every workflow type has a history', () => {
  const recorded = recordings.map(({ type }) => type);

  expect(Object.keys(workflows).filter((type) => !recorded.includes(type))).toEqual([]);
});

test('every signal and update is in a history', async () => {
  const defined = [];
  for (const file of filesIn('dist/workflows', 'messages.js')) {
    defined.push(...Object.values(await import(join(root, file))));
  }
  const names = defined.filter(({ type }) => type === 'signal' || type === 'update').map(({ name }) => name);
  const recorded = events.map(
    (event) =>
      event.workflowExecutionSignaledEventAttributes?.signalName ??
      event.workflowExecutionUpdateAcceptedEventAttributes?.acceptedRequest.input.name,
  );

  expect(names).toContain('nudge');
  expect(names.filter((name) => !recorded.includes(name))).toEqual([]);
});

test.each([
  'WORKFLOW_EXECUTION_CONTINUED_AS_NEW',
  'WORKFLOW_EXECUTION_CANCELED',
  'ACTIVITY_TASK_FAILED',
  'ACTIVITY_TASK_TIMED_OUT',
])('a history has the event %s', (name) =>
  expect(events.some(({ eventType }) => eventType === `EVENT_TYPE_${name}`)).toBe(true),
);
