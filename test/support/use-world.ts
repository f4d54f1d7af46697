import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach } from '@jest/globals';
import { Client, Connection } from '@temporalio/client';
import { describeService } from '../../dist/temporal/index.js';
import { temporalBinary } from './temporal.js';
import { workflowIdFor } from './workflows.js';
import { startWorld } from './world.js';

/**
 * One world for a test file, since starting its service takes seconds. Each test makes a repository of its own.
 * Tests that use the client run in turn: jest refuses its lazy imports once any concurrent test has ended.
 */
export async function useWorld(config = {}, env = {}) {
  // The suite is bound by CPU, so a test that rests until the next poll costs less than one that polls often.
  const world = await startWorld({ ...config, wait: { poll: '2s', ...config.wait } }, env);
  await tuneTemporal(world);
  const connections = new Map();

  /** Temporal's own client, or null while no server runs. Unlike togreen's, it starts nothing. */
  async function temporal() {
    const { server } = await describeService(world.env);
    if (!server) return null;
    if (!connections.has(server.pid))
      connections.set(server.pid, Connection.lazy({ address: server.address }));
    return new Client({ connection: connections.get(server.pid) });
  }

  // What is left polling would slow down the tests after it.
  afterEach(async () => {
    const client = await temporal();
    for await (const { workflowId } of client?.workflow.list({ query: "ExecutionStatus = 'Running'" }) ??
      []) {
      // The list lags, so this one may have ended.
      await Promise.allSettled([client.workflow.getHandle(workflowId).terminate()]);
    }
  });
  afterAll(async () => {
    for (const connection of connections.values()) await connection.close();
    await world.close();
  });

  return {
    ...world,
    /** A pull request's run, or with a name the repository's `queue` or `watcher`, as Temporal's tools see it. */
    workflowOf: async (subject, name?) => (await temporal()).workflow.getHandle(workflowIdFor(subject, name)),
  };
}

/** Several servers share few cores here. With one thread and rarer garbage collection, each takes less CPU. */
async function tuneTemporal({ bin }) {
  const script = `#!/bin/sh\nGOMAXPROCS=1 GOGC=400 exec '${await temporalBinary()}' "$@"\n`;
  writeFileSync(join(bin, 'temporal'), script, { mode: 0o755 });
}
