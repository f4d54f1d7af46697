// One run to green at the usual size, and one at ten times that. The stand-in's own time is included.
import { COPILOT } from '../dist/fake-github/index.js';
import { importFromTests } from '../scripts/typescript/index.mjs';
import { command, secondsOf, workerMemory } from './support/measure.mjs';
import { times, typos, unreviewedPull } from './support/scenes.mjs';
import { inWorld } from './support/world.mjs';

const { historiesOf, payloadsIn, withClient } = await importFromTests('upgrades/histories.ts');
const { workflowIdFor } = await importFromTests('support/workflows.ts');

const USUAL = { threads: 200, checks: 50, findings: 30, files: 5000 };
const FACTOR = 10;
const TEMPORAL_PAYLOAD_KB = 2097;
const GITHUB_BODY_CHARACTERS = 65_536;

export default async function size() {
  const usual = await measureAt(USUAL);
  const large = await measureAt(
    Object.fromEntries(Object.entries(USUAL).map(([name, count]) => [name, count * FACTOR])),
  );
  const growth = (measure, key, unit) => [
    { measure: `${measure}: ${usual.name}`, value: usual[key], unit },
    { measure: `${measure}: ${large.name}`, value: large[key], unit, target: usual[key] * FACTOR },
  ];
  return [
    ...growth('`drive` to green', 'seconds', 's'),
    ...growth("The worker's peak memory", 'megabytes', 'MB'),
    { measure: 'Largest payload', value: large.payload / 1000, unit: 'kB', target: TEMPORAL_PAYLOAD_KB },
    { measure: 'Largest report', value: large.report, unit: 'characters', target: GITHUB_BODY_CHARACTERS },
  ];
}

function measureAt(counts) {
  return inWorld({}, async (world) => {
    world.github.setRateLimit({ remaining: 1_000_000 });
    const pull = openPull(world, counts);
    const seconds = await secondsOf(() => command(world, 0, 'drive', pull.url));
    if (pull.threads.some(({ isResolved }) => !isResolved)) throw new Error('A thread was left open.');

    const histories = await withClient(world, (client) => historiesOf(client, workflowIdFor(pull)));
    return {
      name: Object.entries(counts)
        .map(([name, count]) => `${count.toLocaleString('en-US')} ${name}`)
        .join(', '),
      seconds,
      megabytes: (await workerMemory(world)).peak,
      payload: payloadsIn(histories).reduce((most, { data }) => Math.max(most, data?.length ?? 0), 0),
      report: Math.max(...pull.comments.map(({ body }) => body.length)),
    };
  });
}

/** The threads that are not this round's findings are from an earlier review, and resolved. */
function openPull(world, { threads, checks, findings, files }) {
  const others = times(files, (index) => [`lib/${index % 100}/n${index}.js`, `export const n = ${index};\n`]);
  const repo = world.createRepo({ files: Object.fromEntries(others) });
  const earlier = typos(threads - findings, 50, 'old');
  const pull = unreviewedPull(repo, { files: earlier.files, findings: typos(findings, 10).findings });
  pull.review({ login: COPILOT, comments: earlier.findings });
  for (const thread of pull.threads) thread.resolve();

  const jobs = times(checks - 1, (index) => ({ name: `shard ${index}`, conclusion: 'success' }));
  world.github.events.on('head', () => pull.workflowRun({ name: 'Matrix', jobs }));
  pull.push({ files: typos(findings, 10).files });
  return pull;
}
