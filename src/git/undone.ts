import { fetchFiles } from './fetch.js';
import type { Git } from './git.js';
import { applyPatch, changedFiles, patchBetween } from './trees.js';

/**
 * Returns the files of a commit if someone has undone its change, and none otherwise. Content is compared,
 * so a revert by hand counts as undoing it, and a rebase or a squash that keeps the change does not.
 */
export async function undoneFiles(git: Git, head: string, sha: string): Promise<string[]> {
  const parents = (await git.text(['rev-list', '--parents', '--max-count=1', sha])).split(' ').slice(1);
  if (parents.length !== 1) return [];
  const files = await changedFiles(git, `${sha}^`, sha);
  if (files.length > 0)
    await fetchFiles(
      git,
      [`${sha}^`, sha, head],
      files.map((file) => `:(literal)${file}`),
    );
  const applies = async (patch: Buffer, ...flags: string[]): Promise<boolean> =>
    (await applyPatch(git, head, patch, flags)) !== null;
  if (await applies(await patchBetween(git, `${sha}^`, sha, files), '--reverse')) return [];

  for (const file of files) {
    const patch = await patchBetween(git, `${sha}^`, sha, [file]);
    if (await applies(patch, '--reverse')) continue;
    // `-C1` matches only one line of context, so that edits nearby do not keep the patch from applying.
    const isGone =
      (await applies(patch)) ||
      (!(await applies(patch, '--reverse', '-C1')) &&
        ((await applies(patch, '-C1')) || (await hasOldLinesBack(git, file, sha, head))));
    if (isGone) return files;
  }
  const grep = ['--fixed-strings', `--grep=This reverts commit ${sha}`];
  return (await git.text(['rev-list', '--max-count=1', ...grep, `${sha}..${head}`])) === '' ? [] : files;
}

/**
 * Whether the lines that the commit replaced are back. It counts lines, since no patch applies once a neighbouring
 * line is edited.
 */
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
