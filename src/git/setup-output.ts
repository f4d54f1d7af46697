import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from './git.js';
import { splitAtNul } from './trees.js';

/** Notes what `setup` has created and the repository does not ignore, so that git neither cleans nor commits it. */
export async function keepSetupOutput(git: Git): Promise<void> {
  const list = ['ls-files', '--others', '--exclude-standard', '--directory', '-z'];
  const left = splitAtNul(await git.text([...sparingSetupOutput(git), ...list]));
  await appendFile(listOf(git), left.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`).join(''));
}

/** Returns the options that make git ignore what has been noted. */
export function sparingSetupOutput(git: Git): string[] {
  return ['-c', `core.excludesFile=${listOf(git)}`];
}

function listOf(git: Git): string {
  return join(git.place.gitDir, 'togreen-kept');
}
