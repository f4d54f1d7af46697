import type { Git } from './git.js';
import { applyPatch, changedFiles, patchBetween } from './trees.js';

/**
 * The files of a commit, if the head no longer has its change. The content decides, so a rebase or
 * a squash that keeps the patch is no such case, and a revert by hand is one.
 */
export async function undoneFiles(git: Git, head: string, sha: string): Promise<string[]> {
  const parents = (await git.text(['rev-list', '--parents', '--max-count=1', sha])).split(' ').slice(1);
  if (parents.length !== 1) return [];
  const files = await changedFiles(git, `${sha}^`, sha);
  const applies = async (patch: Buffer, ...flags: string[]): Promise<boolean> =>
    (await applyPatch(git, head, patch, flags)) !== null;
  if (await applies(await patchBetween(git, `${sha}^`, sha, files), '--reverse')) return [];

  for (const file of files) {
    const patch = await patchBetween(git, `${sha}^`, sha, [file]);
    if (await applies(patch, '--reverse')) continue;
    // With less context, edits nearby do not hide the answer.
    if (
      (await applies(patch)) ||
      (!(await applies(patch, '--reverse', '-C1')) && (await applies(patch, '-C1')))
    ) {
      return files;
    }
  }
  const grep = ['--fixed-strings', `--grep=This reverts commit ${sha}`];
  return (await git.text(['rev-list', '--max-count=1', ...grep, `${sha}..${head}`])) === '' ? [] : files;
}
