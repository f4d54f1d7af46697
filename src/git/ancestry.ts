import { type Git, GitError } from './git.js';
import { SCRATCH_IDENTITY } from './trees.js';

/** Whether `commit` is `head` or one of its ancestors. */
export async function contains(git: Git, head: string, commit: string): Promise<boolean> {
  const { exitCode, stderr } = await git.attempt(['merge-base', '--is-ancestor', commit, head]);
  if (exitCode > 1) throw new GitError(`git merge-base failed: ${stderr.trim()}`);
  return exitCode === 0;
}

/**
 * A squash or a rebase lands a branch's changes and not its commits, so git sees them twice in whatever was
 * built on the branch. This makes the commit that a real merge would have made. It is never pushed.
 */
export function asTrueMerge(git: Git, landed: string, branchHead: string): Promise<string> {
  const parents = [...new Set([landed, branchHead])].flatMap((sha) => ['-p', sha]);
  const args = ['commit-tree', '--no-gpg-sign', ...parents, '-m', 'As if merged', `${landed}^{tree}`];
  return git.text(args, { env: SCRATCH_IDENTITY });
}

/**
 * Returns the earlier commits of the base that CI may have tested the head with: where the branch left the base, and
 * where the base stood when the head was pushed.
 */
export async function baseCommitsTestedWith(
  git: Git,
  { head, baseTip, pushedAt }: { head: string; baseTip: string; pushedAt: number },
): Promise<string[]> {
  const mergeBase = (await git.attempt(['merge-base', head, baseTip])).stdout.toString().trim();
  if (mergeBase === '' || mergeBase === baseTip) return [];
  const before = `--min-age=${Math.ceil(pushedAt / 1000)}`;
  const atPush = await git.text(['rev-list', '--first-parent', '-1', before, `${mergeBase}..${baseTip}^`]);
  return atPush === '' ? [mergeBase] : [atPush, mergeBase];
}
