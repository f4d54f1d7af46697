import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { foldersOf, homeOf } from '../../config/home.js';
import { TogreenError } from '../../core/errors.js';
import { filesOf, type Proposal } from '../../core/publish/proposal.js';
import { openClone } from '../../inspect/evidence.js';
import { type Clone, folderOf } from '../../workspace/clone.js';
import { splitAtNul } from '../../workspace/trees.js';
import { Worktree } from '../../workspace/worktree.js';
import type { Plan } from './plan.js';

/** The clone files its refs under a pull request's number, and none has this one. */
const NO_PULL = 0;
const DIFF = ['diff-tree', '-r', '--patch', '--find-renames', '--no-ext-diff', '--no-textconv'];

export interface Checkout {
  path: string;
  gitDir: string;
  hide: string[];
}

/** The pushed commit in togreen's own cache, where nothing that only the user's clone has can help it pass. */
export class Scratch {
  private constructor(
    private readonly plan: Plan,
    readonly clone: Clone,
  ) {}

  static async open(plan: Plan): Promise<Scratch> {
    const { access, repo, remote } = plan;
    return new Scratch(
      plan,
      await openClone(access, { ...repo, ref: { ...repo.ref, number: NO_PULL } }, remote.url),
    );
  }

  /** Works before the push: a head that the base contains comes along with it. */
  async requireNewCommits(): Promise<void> {
    const { branch, head, base, baseTip } = this.plan;
    await this.clone.fetch(baseTip);
    const { exitCode } = await this.clone.git.attempt(['merge-base', '--is-ancestor', head, baseTip]);
    if (exitCode === 0)
      throw new TogreenError(`${branch.name} has no commits beyond ${base}. Commit your work first.`);
  }

  async readProposal(): Promise<Proposal> {
    const { branch, head, base, baseTip } = this.plan;
    const { git } = this.clone;
    await this.clone.fetch(head);
    const mergeBase = (await git.attempt(['merge-base', baseTip, head])).stdout.toString().trim();
    const diff = mergeBase && (await git.text([...DIFF, mergeBase, head]));
    if (diff === '') {
      const problem = mergeBase ? 'changes no file of' : 'shares no history with';
      throw new TogreenError(
        `${branch.name} is pushed, but it ${problem} ${base}. Commit a change, or name another base with --base.`,
      );
    }
    const log = await git.text([
      'log',
      '-z',
      '--reverse',
      '--no-merges',
      '--no-show-signature',
      '--format=%H %B',
      `${baseTip}..${head}`,
    ]);
    const commits = splitAtNul(log).map((entry) => ({
      sha: entry.slice(0, head.length),
      message: entry.slice(head.length).trim(),
    }));
    return { head, mergeBase, diff, files: filesOf(diff), commits };
  }

  /** Each use has a checkout of its own, so that nothing an agent leaves can reach `verify`. */
  async withCheckout<Result>(use: (checkout: Checkout) => Promise<Result>): Promise<Result> {
    const { access, repo, head } = this.plan;
    const { cacheDir } = homeOf(access.env);
    const name = `publish-${randomBytes(4).toString('hex')}`;
    const path = join(folderOf(cacheDir, 'worktrees', { ...repo.ref, number: NO_PULL }), name);
    const worktree = new Worktree(this.clone.git, path, name);
    try {
      await worktree.checkOut(head);
      return await use({
        path,
        gitDir: this.clone.git.place.gitDir,
        hide: foldersOf(access.env),
      });
    } finally {
      await worktree.remove();
    }
  }
}
