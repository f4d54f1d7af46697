// The history is 500 versions of one file of a million random bytes, which the head has deleted.
import { randomBytes } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { execa } from 'execa';
import { command, secondsOf } from './support/measure.mjs';
import { reviewedPull, times, typos } from './support/scenes.mjs';
import { inWorld } from './support/world.mjs';

const VERSIONS = 500;
const BYTES = 1e6;

export default function clone() {
  return inWorld({}, async (world) => {
    const files = Object.fromEntries(times(500, (n) => [`lib/other${n}.js`, `export const n = ${n};\n`]));
    const repo = world.createRepo({ files });
    const git = ['-C', repo.git.path, '-c', 'core.compression=0', '-c', 'core.bigFileThreshold=512k'];
    await execa('git', [...git, 'fast-import', '--quiet'], { input: Readable.from(history(repo.sha())) });
    repo.setBranch('main', repo.git.resolve('refs/history'));
    repo.push({ files: { 'data.bin': null } });
    const pull = await reviewedPull(world, repo, typos(1, 1));

    world.github.clearRequests();
    const seconds = await secondsOf(() => command(world, 1, 'triage', pull.url));
    const fetched = world.github.requests.reduce((sum, { bytes = 0 }) => sum + bytes, 0);
    if (fetched === 0) throw new Error('`triage` fetched nothing, so it cannot have read the finding.');
    const fetches = world.github.requests.filter(({ path }) => path.includes('info/refs')).length;
    const packs = join(repo.git.path, 'objects', 'pack');
    const stored = readdirSync(packs).reduce((sum, name) => sum + statSync(join(packs, name)).size, 0);
    return [
      { measure: "The repository's packs", value: stored / 1e6, unit: 'MB' },
      {
        measure: 'Fetched by the first `triage` of one finding',
        value: fetched / 1e6,
        unit: 'MB',
        target: 10,
      },
      { measure: 'Its fetches', value: fetches, unit: '', target: 3 },
      { measure: 'Time of that `triage`', value: seconds, unit: 's' },
    ];
  });
}

function* history(parent) {
  for (let version = 0; version < VERSIONS; version++) {
    const from = version === 0 ? `from ${parent}\n` : '';
    yield `commit refs/history\ncommitter Marta <marta@example.com> ${version} +0000\ndata 4\nData\n${from}`;
    yield `M 100644 inline data.bin\ndata ${BYTES}\n`;
    yield randomBytes(BYTES);
    yield '\n';
  }
}
