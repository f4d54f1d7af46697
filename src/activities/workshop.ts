import { join } from 'node:path';
import { foldersOf, homeOf } from '../config/home.js';
import { runCommands } from '../containment/index.js';
import type { Facts } from '../core/facts.js';
import { redact } from '../core/redact.js';
import { readRepository } from '../github/repository.js';
import { restLogin } from '../github/values.js';
import { openClone } from '../inspect/evidence.js';
import { type Clone, folderOf } from '../workspace/clone.js';
import { type Author, commit } from '../workspace/commit.js';
import { scratchCommit, treeOf } from '../workspace/trees.js';
import { Worktree } from '../workspace/worktree.js';
import { type Context, repoKey } from './context.js';

export interface CommandFailure {
  command: string;
  output: string;
}

class SetupFailed extends Error {
  constructor(readonly failure: CommandFailure) {
    super(failure.command);
  }
}

/** A run's clone and worktree, with the repository's `setup` and `verify`. */
export class Workshop {
  readonly worktree: Worktree;
  /** togreen's own folders, which no command or agent may read. */
  readonly hidden: string[];

  private constructor(
    private readonly context: Context,
    readonly clone: Clone,
  ) {
    const { cacheDir } = homeOf(context.access.env);
    const name = context.worktreeName ?? String(context.ref.number);
    this.worktree = new Worktree(clone.git, join(folderOf(cacheDir, 'worktrees', context.ref), name), name);
    this.hidden = foldersOf(context.access.env);
  }

  static async open(context: Context): Promise<Workshop> {
    const { access, pull, memory } = context;
    const url = await memory.cloneUrls.obtain(
      repoKey(context),
      async () => (await readRepository(pull)).cloneUrl,
    );
    return new Workshop(context, await openClone(access, pull, url));
  }

  /** What the pull request changes, as GitHub shows it. */
  async wholeChange(baseTip: string, head: string): Promise<string> {
    for (const sha of [head, baseTip]) await this.clone.fetch(sha);
    return this.clone.git.text([
      'diff',
      '--no-ext-diff',
      '--no-textconv',
      '--no-color',
      `${baseTip}...${head}`,
    ]);
  }

  /** Checks out a tree that derives from the head. Returns the commit that stands for it. */
  async checkOut(head: string, tree: string): Promise<string> {
    const start = tree === head ? head : await scratchCommit(this.clone.git, tree, head);
    await this.worktree.checkOut(start);
    return start;
  }

  /** For the tree that is checked out. */
  async setUp(tree: string): Promise<CommandFailure | null> {
    const { setup } = this.context.settings;
    if (setup.length === 0) return null;
    try {
      await this.worktree.setUpOnce(tree, setup, async () => {
        const failure = await this.run(setup, true);
        if (failure) throw new SetupFailed(failure);
      });
      return null;
    } catch (error) {
      if (error instanceof SetupFailed) return error.failure;
      throw error;
    }
  }

  async verify(head: string, tree: string): Promise<CommandFailure | null> {
    const { verify } = this.context.settings;
    if (verify.length === 0) return null;
    await this.checkOut(head, tree);
    return (await this.setUp(tree)) ?? this.run(verify, false);
  }

  /** Without a git identity, commits are the token's account's. */
  authorFor({ viewer, rules }: Facts): Author {
    const { identity } = this.context.access;
    const login = restLogin(viewer);
    return {
      name: identity.name ?? login,
      email: identity.email ?? noReplyAddress(login, this.context.ref.host),
      signs: identity.signs || rules.signatures,
    };
  }

  /** Throws if a commit could not be signed, before any agent is paid for a fix. */
  async proveSigning(facts: Facts, head: string): Promise<void> {
    const author = this.authorFor(facts);
    if (!author.signs) return;
    const tree = await treeOf(this.clone.git, head);
    await commit(this.clone.git, author, { tree, parents: [head], message: 'Test signing' });
  }

  private async run(commands: string[], network: boolean): Promise<CommandFailure | null> {
    const { settings, signal, access } = this.context;
    const result = await runCommands(commands, {
      cwd: this.worktree.path,
      gitDir: this.clone.git.place.gitDir,
      network,
      passEnv: settings.passEnv,
      sandbox: settings.sandbox,
      timeoutMs: settings.wait.verify,
      hide: this.hidden,
      env: access.env,
      signal,
    });
    return result.ok ? null : { command: result.command, output: redact(result.output, [access.token]) };
  }
}

function noReplyAddress(login: string, host: string): string {
  return `${login}@users.noreply.${host.replace(/:\d+$/, '')}`;
}

/** For a person: the command and how its output ends. */
export function failureSentence({ command, output }: CommandFailure): string {
  return `\`${command}\` failed: ${output.length > 300 ? '…' : ''}${output.slice(-300).replace(/\s+/g, ' ').trim()}`;
}
