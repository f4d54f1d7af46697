import { type Git, GitError } from './git.js';
import { SCRATCH_IDENTITY } from './trees.js';

export async function contains(git: Git, head: string, commit: string): Promise<boolean> {
  const { exitCode, stderr } = await git.attempt(['merge-base', '--is-ancestor', commit, head]);
  if (exitCode > 1) throw new GitError(`git merge-base failed: ${stderr.trim()}`);
  return exitCode === 0;
}

/**
 * A squash or a rebase lands a branch's changes and not its commits, so git sees them twice in whatever was
 * built on the branch. This is the commit that a true merge would have made. It stays on this disk.
 */
export function asTrueMerge(git: Git, landed: string, branchHead: string): Promise<string> {
  const parents = [...new Set([landed, branchHead])].flatMap((sha) => ['-p', sha]);
  const args = ['commit-tree', '--no-gpg-sign', ...parents, '-m', 'As if merged', `${landed}^{tree}`];
  return git.text(args, { env: SCRATCH_IDENTITY });
}
