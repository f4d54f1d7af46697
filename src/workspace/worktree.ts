import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { keyOf } from '../core/hash.js';
import { Git, GitError } from './git.js';
import { SCRATCH_IDENTITY, splitAtNul } from './trees.js';

const LOCKFILE =
  /(?:^|[/\t])(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|requirements[^/]*\.txt|packages\.lock\.json|Package\.resolved|[^/]+\.lock(?:file)?)$/;

/** One run's checkout. Nothing in it is precious: each use starts by checking out what it needs. */
export class Worktree {
  private readonly git: Git;
  private readonly adminDir: string;
  /** What `setup` left that the repository does not ignore. It is neither cleaned away nor committed. */
  private readonly keptList: string;
  private readonly setupStamp: string;

  constructor(
    private readonly clone: Git,
    readonly path: string,
    name: string,
  ) {
    this.adminDir = join(clone.place.gitDir, 'worktrees', name);
    this.keptList = join(this.adminDir, 'togreen-kept');
    this.setupStamp = join(this.adminDir, 'togreen-setup');
    this.git = new Git({ gitDir: this.adminDir, workTree: path, signal: clone.place.signal });
  }

  /** Leaves exactly this commit, and what is ignored, such as installed dependencies. */
  async checkOut(commit: string): Promise<void> {
    try {
      if (existsSync(join(this.path, '.git')) && existsSync(this.adminDir)) {
        await this.run(['checkout', '--quiet', '--force', '--detach', commit]);
        await this.run(['clean', '--quiet', '-ffd']);
        return;
      }
    } catch (error) {
      // A killed git leaves a lock behind, and a fresh checkout mends that like anything else.
      if (!(error instanceof GitError)) throw error;
    }
    await this.remove();
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    await this.clone.text(['worktree', 'add', '--quiet', '--force', '--detach', this.path, commit]);
  }

  /** Makes the files those of the tree, as changes on top of the commit that is checked out. */
  async overlay(tree: string): Promise<void> {
    await this.run(['read-tree', '-u', '--reset', tree]);
    await this.run(['clean', '--quiet', '-ffd']);
  }

  /** The files as they are now. */
  async tree(): Promise<string> {
    await this.run(['add', '--all']);
    return this.run(['write-tree']);
  }

  head(): Promise<string> {
    return this.run(['rev-parse', 'HEAD']);
  }

  /** Git's own merge, with conflict markers left in the files. The same two commits always give the same tree. */
  async merge(head: string, other: string): Promise<{ tree: string; conflicts: string[] }> {
    await this.checkOut(head);
    const merge = ['merge', '--no-commit', '--no-ff', '--no-verify-signatures', other];
    const result = await this.git.attempt(['-c', 'merge.conflictStyle=merge', ...merge], {
      env: SCRATCH_IDENTITY,
    });
    const conflicts = splitAtNul(await this.run(['diff', '--name-only', '--diff-filter=U', '-z']));
    if (result.exitCode !== 0 && conflicts.length === 0)
      throw new GitError(`git merge failed: ${result.stderr.trim()}`);
    const tree = await this.tree();
    await this.run(['reset', '--quiet', '--hard']);
    return { tree, conflicts };
  }

  /** Calls `install` unless it has run here with these commands and these lockfiles. */
  async setUpOnce(tree: string, commands: string[], install: () => Promise<void>): Promise<void> {
    const files = splitAtNul(await this.run(['ls-tree', '-r', '-z', tree]));
    const stamp = keyOf(...commands, ...files.filter((entry) => LOCKFILE.test(entry)));
    if (stamp === (await readFile(this.setupStamp, 'utf8').catch(() => null))) return;

    await rm(this.setupStamp, { force: true });
    await install();
    const left = splitAtNul(
      await this.run(['ls-files', '--others', '--exclude-standard', '--directory', '-z']),
    );
    await appendFile(this.keptList, left.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}\n`).join(''));
    await this.overlay(tree);
    await writeFile(this.setupStamp, stamp);
  }

  async remove(): Promise<void> {
    for (const path of [this.path, this.adminDir]) await rm(path, { recursive: true, force: true });
  }

  private run(args: string[]): Promise<string> {
    return this.git.text(['-c', `core.excludesFile=${this.keptList}`, ...args]);
  }
}
