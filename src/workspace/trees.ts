import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Git } from './git.js';

export const DIFF = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];

/** For commits that only ever exist on this disk. Fixed dates make the same tree the same commit. */
export const SCRATCH_IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) => [
    [`GIT_${role}_NAME`, 'togreen'],
    [`GIT_${role}_EMAIL`, 'togreen@localhost'],
    [`GIT_${role}_DATE`, '2000-01-01T00:00:00Z'],
  ]),
) as Record<string, string>;

export function splitAtNul(output: string): string[] {
  return output.split('\0').filter(Boolean);
}

export async function changedFiles(git: Git, from: string, to: string): Promise<string[]> {
  return splitAtNul(await git.text([...DIFF, '--name-only', '-z', from, to]));
}

/** A patch that `applyPatch` can replay, binary files and modes included. */
export async function patchBetween(git: Git, from: string, to: string, files: string[]): Promise<Buffer> {
  if (files.length === 0) return Buffer.alloc(0);
  const paths = files.map((file) => `:(literal)${file}`);
  return git.bytes([...DIFF, '--patch', '--binary', '--full-index', from, to, '--', ...paths]);
}

/** The tree that the patch makes of this one, or null if it does not apply. No worktree is involved. */
export async function applyPatch(
  git: Git,
  tree: string,
  patch: Buffer,
  flags = ['--3way'],
): Promise<string | null> {
  if (patch.length === 0) return treeOf(git, tree);
  const scratch = await mkdtemp(join(tmpdir(), 'togreen-index-'));
  const env = { GIT_INDEX_FILE: join(scratch, 'index') };
  try {
    await git.text(['read-tree', tree], { env });
    const args = ['apply', '--cached', '--whitespace=nowarn', '--no-ignore-whitespace', ...flags];
    const { exitCode } = await git.attempt(args, { env, input: patch });
    return exitCode === 0 ? await git.text(['write-tree'], { env }) : null;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

export function treeOf(git: Git, commit: string): Promise<string> {
  return git.text(['rev-parse', `${commit}^{tree}`]);
}

export async function hasTree(git: Git, tree: string): Promise<boolean> {
  return (await git.attempt(['cat-file', '-e', tree])).exitCode === 0;
}

export function scratchCommit(git: Git, tree: string, parent: string): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', '-p', parent, '-m', 'Changes that are not pushed yet', tree];
  return git.text(args, { env: SCRATCH_IDENTITY });
}
