import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { Worker } from '@temporalio/worker';
import { advance } from '../../dist/core/run/advance.js';
import { SNAPSHOT_FORMAT } from '../../dist/core/run/state.js';
import { createLog } from '../../dist/temporal/worker/logging.js';
import { installRuntime } from '../../dist/temporal/worker/runtime.js';
import * as workflows from '../../dist/workflows/index.js';
import { green } from '../core/pull-request.js';
import { checkRun } from '../support/facts.js';
import { build, copySources, root } from './builds.js';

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

installRuntime(createLog('error', []));

/** The message of each history's failure, by its file, on the build in this folder. */
async function replay(histories, folder = root) {
  const workflowBundle = { codePath: join(folder, 'dist/workflow-bundle.js') };
  const results = [];
  for await (const { error } of Worker.runReplayHistories({ workflowBundle }, histories)) {
    results.push([histories[results.length].file, error?.message]);
  }
  return Object.fromEntries(results);
}

const noFailures = (histories) => Object.fromEntries(histories.map(({ file }) => [file, undefined]));

function edit(path, pattern, replacement) {
  const source = readFileSync(path, 'utf8');
  expect(source).toMatch(pattern);
  writeFileSync(path, source.replace(pattern, replacement));
}

/** What this `advance` does about a pull request whose CI is running and that Copilot has not been asked to review. */
function firstStep(decide) {
  const pull = green({ reviews: [], checkRuns: [checkRun({ status: 'in_progress' })] });
  const { readAt } = pull.facts;
  const result = {
    digest: '',
    format: SNAPSHOT_FORMAT,
    watchedMs: 0,
    spentUsd: 0,
    readAt,
    snapshot: pull.snapshot(),
  };
  pull.send({ kind: 'started' });
  return decide(pull.state, { kind: 'done', result }, readAt).step;
}

test('every recorded history replays on this build', async () => {
  expect(await replay(recordings)).toStrictEqual(noFailures(recordings));
});

test("every run of the present engine still replays after a rule's wording and order have changed", async () => {
  const folder = copySources();
  try {
    edit(join(folder, 'src/core/run/rules/waiting.ts'), /`waiting for (?=\$\{listed)/, '`looking out for ');
    edit(join(folder, 'src/core/run/next.ts'), /(const RULES.*\n)([^]*?)( {2}awaitAnswers,\n)/, '$1$3$2');
    await build(folder);
    const changed = await import(join(folder, 'dist/core/run/advance.js'));

    expect(firstStep(advance)).toMatchObject({ kind: 'act', action: 'requestReview' });
    expect(firstStep(changed.advance)).toMatchObject({
      kind: 'wait',
      summary: expect.stringMatching(/^looking out for CI/),
    });
    // The present engine recorded both the step that now comes later and the old wording.
    const outcomes = events
      .flatMap((event) => event.markerRecordedEventAttributes?.details.result?.payloads ?? [])
      .map(({ data }) => JSON.parse(Buffer.from(data, 'base64').toString())?.step);
    expect(outcomes.some((step) => step?.action === 'requestReview')).toBe(true);
    expect(outcomes.some((step) => step?.summary.startsWith('waiting for CI'))).toBe(true);

    const runs = recordings.filter(
      ({ file, type }) => type === 'drivePullRequest' && !file.includes('0.1.0'),
    );
    expect(runs.length).toBeGreaterThan(10);
    expect(await replay(runs, folder)).toStrictEqual(noFailures(runs));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
});

test("the run's replayed code is under 800 lines, and holds no rule", () => {
  // The build has dropped the imports of types. The loop also visits the files that it adds.
  const files = new Set(['workflows/run/index.js']);
  for (const file of files) {
    const code = readFileSync(join(root, 'dist', file), 'utf8');
    for (const [, path] of code.matchAll(/(?:from|import) ['"](\.[^'"]*)/g))
      if (!path.includes('/frozen/')) files.add(join(dirname(file), path));
  }
  const sources = [...files].map((file) =>
    readFileSync(join(root, 'src', file.replace(/js$/, 'ts')), 'utf8'),
  );

  expect([...files]).toContain('workflows/run/perform.js');
  expect([...files].filter((file) => file.startsWith('core/run/'))).toEqual([]);
  expect(sources.join('').split('\n').length).toBeLessThan(800);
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
  'ACTIVITY_TASK_CANCEL_REQUESTED',
  'SIGNAL_EXTERNAL_WORKFLOW_EXECUTION_FAILED',
])('a history has the event %s', (name) =>
  expect(events.some(({ eventType }) => eventType === `EVENT_TYPE_${name}`)).toBe(true),
);
