// Other builds of togreen. They lie in .cache, where they find this checkout's node_modules.
import { cpSync, mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const root = fileURLToPath(new URL('../..', import.meta.url));

const FIRST_RELEASE = 'bf80ed965ccce0772f823b202700f9d9cd897255';
const BUILD_INPUTS = ['src', 'scripts', 'package.json', 'package-lock.json', 'tsconfig.json'];

/** Builds release 0.1.0 from git's history, and returns its folder. */
export async function buildFirstRelease() {
  const git = execa({ cwd: root });
  const { failed } = await git({ reject: false })`git cat-file -e ${FIRST_RELEASE}`;
  if (failed)
    throw new Error(
      `This test builds release 0.1.0 from commit ${FIRST_RELEASE}, which this checkout lacks. In a shallow clone, run \`git fetch --unshallow\`.`,
    );
  const folder = join(root, '.cache/release-0.1.0');
  mkdirSync(folder, { recursive: true });
  await git`git archive ${FIRST_RELEASE} ${BUILD_INPUTS}`.pipe`tar -x -f - -C ${folder}`;
  await build(folder);
  return folder;
}

/** Copies what a build needs into a new folder, which the caller removes. */
export function copySources() {
  const folder = mkdtempSync(join(root, '.cache/sources-'));
  for (const path of BUILD_INPUTS) cpSync(join(root, path), join(folder, path), { recursive: true });
  return folder;
}

export async function build(folder) {
  await execa(process.execPath, ['scripts/build.mjs'], { cwd: folder });
}
