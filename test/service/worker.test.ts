import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Context } from '@temporalio/activity';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { connectTemporal, describeService, workerEnv } from '../../src/service/index.js';
import { choosePorts } from '../../src/service/ports.js';
import { lineOf, quietenRuntime } from '../../src/worker/logging.js';
import { serve } from '../../src/worker/serve.js';
import { discard, scratchEnv } from './scratch.js';

let env;
let named;
let workflowBundle;
beforeAll(async () => {
  quietenRuntime();
  env = await scratchEnv();
  const workflowsPath = fileURLToPath(new URL('fixtures/workflows.ts', import.meta.url));
  [named, workflowBundle] = await Promise.all([
    workerEnv(env),
    bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger('WARN') }),
  ]);
});
afterAll(() => discard(env));

function startWorker(greet, vars = {}) {
  const stopping = new AbortController();
  const ended = serve(
    { ...named, ...vars },
    { workflowBundle, activities: { greet } },
    { signal: stopping.signal },
  );
  return { ended, stop: () => (stopping.abort(), ended) };
}

async function startGreeting(workflowId) {
  const temporal = await connectTemporal(env, { start: false, worker: false });
  const options = { workflowId, taskQueue: 'togreen/127.0.0.1:1', args: ['Ada'] };
  return temporal.client.workflow.execute('greeting', options).finally(() => temporal.close());
}

test('a worker in the foreground joins the embedded server, and no other worker starts', async () => {
  const worker = startWorker(async (name) => `Hello, ${name}`);
  expect(await startGreeting('plain').finally(worker.stop)).toBe('Hello, Ada');
  expect(await describeService(env)).toMatchObject({
    server: { address: named.TEMPORAL_ADDRESS },
    workers: [],
  });
});

test('stopping a worker cancels a long activity, and the next worker runs it again', async () => {
  const first = startWorker(() => {
    void first.stop();
    return Context.current().cancelled;
  });
  const result = startGreeting('handed-over');
  await first.ended;
  const second = startWorker(async () => `attempt ${Context.current().info.attempt}`);
  expect(await result.finally(second.stop)).toBe('attempt 2');
});

test('a log line holds the message of an error, and nothing else of it', () => {
  const error = Object.assign(new Error('Bad gateway'), { request: { authorization: 'token secret' } });
  const meta = { workflowId: 'a/1', activityType: 'observe', taskToken: 'x', error };
  expect(lineOf({ level: 'WARN', message: 'Activity failed', timestampNanos: 0n, meta })).toMatch(
    /^1970-01-01T00:00:00.000Z WARN a\/1 observe Activity failed: (Error: )?Bad gateway$/,
  );
});

describe('with TEMPORAL_ADDRESS', () => {
  const connect = (vars) => connectTemporal({ ...named, ...vars }, { start: true, worker: true });

  test('a command only connects', async () => {
    const vars = { TOGREEN_HOME: join(env.TOGREEN_HOME, 'unused'), TOGREEN_TEMPORAL_UI: 'http://ui.test/' };
    const temporal = await connect(vars);
    await temporal.close();
    expect(temporal.uiUrl('a')).toBe('http://ui.test/namespaces/default/workflows/a');
    expect(readdirSync(env.TOGREEN_HOME)).not.toContain('unused');
    expect(await describeService(named)).toEqual({ kind: 'external', address: named.TEMPORAL_ADDRESS });
  });

  test('an unknown namespace is named', async () => {
    const vars = { TEMPORAL_NAMESPACE: 'absent' };
    await expect(connect(vars)).rejects.toThrow('has no namespace "absent"');
    await expect(startWorker(async () => '', vars).ended).rejects.toThrow('has no namespace "absent"');
  });

  test('a server that is not there is named', async () => {
    const vars = { TEMPORAL_ADDRESS: `127.0.0.1:${(await choosePorts(undefined)).port}` };
    const message = `Cannot connect to Temporal at ${vars.TEMPORAL_ADDRESS}`;
    await Promise.all([
      expect(connect(vars)).rejects.toThrow(message),
      expect(startWorker(async () => '', vars).ended).rejects.toThrow(message),
    ]);
  });
});
