import { existsSync } from 'node:fs';
import { realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { searchPath } from './paths.js';

const SUBMODULE_ENTRY = /^160000 \w+ \d\t/;
/** A file name need not be UTF-8, and Latin-1 keeps each of its bytes. */
const BYTES = 'latin1';

/**
 * Removes the `.git` of each repository inside a worktree, unless git ignores its folder.
 * togreen's own `git add` runs `git status` in such a repository, and that runs the filters which its config names.
 */
export async function removeNestedRepositories(worktree: string, env: NodeJS.ProcessEnv): Promise<void> {
  if (!existsSync(join(worktree, '.git'))) return;
  const list = async (...options: string[]): Promise<string[]> => {
    const { stdout } = await execa('git', ['-c', 'core.fsmonitor=false', 'ls-files', '-z', ...options], {
      cwd: worktree,
      env: { PATH: [...searchPath(env), ...searchPath(process.env)].join(':') },
      extendEnv: false,
      encoding: BYTES,
    });
    return stdout.split('\0');
  };
  const [tracked, untracked] = await Promise.all([list('--stage'), list('--others', '--exclude-standard')]);
  const folders = [
    ...tracked
      .filter((entry) => SUBMODULE_ENTRY.test(entry))
      .map((entry) => entry.replace(SUBMODULE_ENTRY, '')),
    // Git lists an untracked repository as a folder, and all else as files.
    ...untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1)),
  ];
  const root = await realpath(worktree, BYTES);
  for (const folder of folders.map((path) => `${root}/${path}`)) {
    // A link could lead to someone else's repository.
    const real = await realpath(Buffer.from(folder, BYTES), BYTES).catch(() => null);
    if (real === folder) await rm(Buffer.from(`${folder}/.git`, BYTES), { recursive: true, force: true });
  }
}
