// Records this version's workflow histories, which every later version must be able to replay.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { inWorld } from '../bench/support/world.mjs';
import { readJson, root } from './project.mjs';
import { importFromTests } from './typescript/index.mjs';

const { payloadsIn, withClient } = await importFromTests('upgrades/histories.ts');
const { playScenes } = await importFromTests('upgrades/scenes.ts');

/** Of one type in one repository. A watcher can continue as new many times. */
const MOST_ALIKE = 4;
/** They name the worker's process and files. Replay reads none of them. */
const LOCAL_FIELDS = ['identity', 'workerInstanceKey', 'stackTrace'];

const { replace } = parseArgs({ options: { replace: { type: 'boolean' } } }).values;
const folder = join(root, 'test/histories', readJson('package.json').version);
if (existsSync(folder) && !replace) {
  console.error(
    `${relative(root, folder)} exists. If that version is released, raise the version in package.json. If not, add \`-- --replace\`.`,
  );
  process.exit(1);
}

const files = await inWorld({}, record);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
for (const [name, json] of files)
  writeFileSync(join(folder, `${name}.json.gz`), gzipSync(json, { level: 9 }));
console.log(`Recorded ${files.size} histories in ${relative(root, folder)}.`);

async function record(world) {
  await playScenes(world);
  return withClient(world, async (client) => {
    const files = new Map();
    for await (const { type, workflowId, runId } of client.workflow.list()) {
      const stem = `${type}-${workflowId.split('/')[3]}-`;
      const { length } = [...files.keys()].filter((name) => name.startsWith(stem));
      if (length === MOST_ALIKE) continue;
      const history = await client.workflow.getHandle(workflowId, runId).fetchHistory();
      files.set(`${stem}${length + 1}`, portable(history, world));
    }
    return files;
  });
}

/** The history as Temporal's JSON, with nothing of this machine in it. */
function portable(history, { github }) {
  const texts = payloadsIn(history)
    .filter(({ data }) => data?.length > 0)
    .map((payload) => {
      const text = Buffer.from(payload.data).toString().replaceAll(process.execPath, 'node');
      payload.data = Buffer.from(text);
      return text;
    });
  const json = JSON.stringify(JSON.parse(historyToJSON(history)), (key, value) => {
    if (LOCAL_FIELDS.includes(key)) return undefined;
    return value?.kind === 'TASK_QUEUE_KIND_STICKY' ? { ...value, name: 'sticky' } : value;
  });
  const local = [github.token, `@${hostname()}`, root, `${homedir()}/`, `${tmpdir()}/`];
  const leak = local.find((secret) => [json, ...texts].some((text) => text.includes(secret)));
  if (leak)
    throw new Error(`A history holds ${leak === github.token ? 'the token' : leak}, so none is written.`);
  return json;
}
