import { command, secondsOf, workerMemory } from './support/measure.mjs';
import { inWorld } from './support/world.mjs';

const STAMP = '2026-01-01T00:00:00.0000000Z';
const FAILURE = 'AssertionError: expected 2 to equal 3';

function* logOf(bytes) {
  const chunk = `${STAMP} ok - one of very many tests, which passes and says so at length\n`.repeat(1000);
  yield `${STAMP} ##[group]Run npm test\n${STAMP} ##[endgroup]\n`;
  for (let sent = 0; sent < bytes; sent += chunk.length) yield chunk;
  yield `${STAMP} ${FAILURE}\n${STAMP} ##[error]Process completed with exit code 1.\n`;
}

/** Drives a red pull request until the agent, which cannot fix it, has been shown the failure. */
async function driveRed(world, bytes) {
  const pull = world.createRepo().openPull();
  pull.checkRun({ name: 'test', conclusion: 'failure', log: () => logOf(bytes) });
  await command(world, 1, 'drive', pull.url);
  await world.togreen.cancel(pull.url);
  if (!JSON.stringify(world.agent.callsFor(pull.repo, 'fix_ci')).includes(FAILURE))
    throw new Error('The agent was not shown the failure.');
}

export default function log() {
  return inWorld({ reviewers: [], rerunCi: false }, async (world) => {
    await driveRed(world, 1);
    const before = await workerMemory(world);
    const seconds = await secondsOf(() => driveRed(world, 100e6));
    const added = (await workerMemory(world)).peak - before.now;
    return [
      { measure: 'Memory that a 100 MB log adds to the worker', value: added, unit: 'MB', target: 100 },
      { measure: '`drive` on a failure with that log', value: seconds, unit: 's' },
    ];
  });
}
