import { type Git, GitError, WITHOUT_LFS } from './git.js';
import { SCRATCH_IDENTITY, splitAtNul, type Version } from './trees.js';

export const SUBMODULE_MODE = '160000';

/** A path that git could not merge. `ours` is the pull request's version, and `theirs` is the base's. */
export interface Unmerged {
  path: string;
  ancestor?: Version;
  ours?: Version;
  theirs?: Version;
}

export interface Merge {
  /** The files as git left them, with any conflict markers. */
  tree: string;
  conflicts: Unmerged[];
}

const STAGES = { 1: 'ancestor', 2: 'ours', 3: 'theirs' } as const;
const TEXT_DRIVER = 'git merge-file -L HEAD -L ancestor -L base %A %O %B || exit 1';

/** Merges a commit into what is checked out, without committing. */
export async function mergeInto(git: Git, other: string): Promise<Merge> {
  // Git LFS would store a file with conflict markers, and stage a pointer to it. It would also make a file that was
  // committed without LFS look edited, and git would refuse to merge.
  const config = ['merge.conflictStyle=merge', ...WITHOUT_LFS, ...(await withoutDrivers(git))].flatMap(
    (one) => ['-c', one],
  );
  const merge = ['merge', '--no-commit', '--no-ff', '--no-verify-signatures', other];
  const result = await git.attempt([...config, ...merge], { env: SCRATCH_IDENTITY });
  const conflicts = await unmergedIn(git);
  if (result.exitCode !== 0 && conflicts.length === 0)
    throw new GitError(`git merge failed: ${result.stderr.trim()}`);

  // Only these paths are staged. Staging all would put back the old commit of a submodule that is checked out.
  const stage = (flags: string[], paths: Unmerged[]): Promise<string> =>
    git.text([...config, 'update-index', ...flags, '-z', '--stdin'], {
      input: paths.map(({ path }) => `${path}\0`).join(''),
    });
  if (conflicts.length > 0) {
    await stage(
      ['--force-remove'],
      conflicts.filter((conflict) => hasMode(conflict, SUBMODULE_MODE)),
    );
    await stage(
      ['--add', '--remove'],
      conflicts.filter((conflict) => !hasMode(conflict, SUBMODULE_MODE)),
    );
  }
  return { tree: await git.text(['write-tree']), conflicts };
}

export function hasMode({ ours, theirs }: Unmerged, mode: string): boolean {
  return ours?.mode === mode || theirs?.mode === mode;
}

/**
 * `.gitattributes` can name a merge driver from the operator's config. That would run outside the sandbox, and the
 * common one, `ours`, drops the base's change without a word. So each is replaced by git's merge of text.
 */
async function withoutDrivers(git: Git): Promise<string[]> {
  const { stdout } = await git.attempt([
    'config',
    '-z',
    '--name-only',
    '--get-regexp',
    '^merge\\..*\\.driver$',
  ]);
  return splitAtNul(stdout.toString()).map((key) => `${key}=${TEXT_DRIVER}`);
}

async function unmergedIn(git: Git): Promise<Unmerged[]> {
  const byPath = new Map<string, Unmerged>();
  for (const entry of splitAtNul(await git.text(['ls-files', '--unmerged', '-z']))) {
    const [, mode = '', oid = '', stage, path = ''] = /^(\d+) (\w+) ([123])\t(.*)$/s.exec(entry) ?? [];
    byPath.set(path, { ...byPath.get(path), path, [STAGES[Number(stage) as 1 | 2 | 3]]: { mode, oid } });
  }
  return [...byPath.values()];
}
