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
    const isGone =
      (await applies(patch)) ||
      (!(await applies(patch, '--reverse', '-C1')) &&
        ((await applies(patch, '-C1')) || (await hasOldLinesBack(git, file, sha, head))));
    if (isGone) return files;
  }
  const grep = ['--fixed-strings', `--grep=This reverts commit ${sha}`];
  return (await git.text(['rev-list', '--max-count=1', ...grep, `${sha}..${head}`])) === '' ? [] : files;
}

/** No patch applies once the very next line is edited, so this counts lines: those that the commit replaced are back. */
async function hasOldLinesBack(git: Git, file: string, sha: string, head: string): Promise<boolean> {
  const counted = async (commit: string): Promise<Map<string, number>> => {
    const { stdout } = await git.attempt(['cat-file', 'blob', `${commit}:${file}`]);
    const counts = new Map<string, number>();
    for (const line of stdout.toString().match(/\S.*/g) ?? []) counts.set(line, (counts.get(line) ?? 0) + 1);
    return counts;
  };
  const [before, after, now] = await Promise.all([counted(`${sha}^`), counted(sha), counted(head)]);
  const removed = [...before].filter(([line, count]) => count > (after.get(line) ?? 0));
  const added = [...after].filter(([line, count]) => count > (before.get(line) ?? 0));
  return (
    removed.length > 0 &&
    removed.every(([line, count]) => (now.get(line) ?? 0) >= count) &&
    added.every(([line, count]) => (now.get(line) ?? 0) < count)
  );
}
