import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PassingError, TogreenError } from '../core/errors.js';
import type { PullRef } from '../core/pull-ref.js';
import { redact } from '../core/redact.js';
import { oneLine, shortSha, unique } from '../core/words.js';
import { credentialsFor } from './credentials.js';
import { Git, type GitResult } from './git.js';

export interface Remote {
  url: string;
  token: string;
}

const COMMIT_ID = /^[0-9a-f]{40,64}$/;
const DENIED =
  /authentication failed|could not read username|error: 40[134]|permission to .* denied|not found/i;
const REFUSED = /\[remote rejected\]|refusing to allow|GH0\d\d/;
const MOVED = /stale info|non-fast-forward|fetch first|cannot lock ref|incorrect old value/;

export function folderOf(
  cacheDir: string,
  kind: 'clones' | 'worktrees',
  { host, owner, repo }: PullRef,
): string {
  return join(cacheDir, kind, ...[host.replace(':', '_'), owner, repo].map((part) => part.toLowerCase()));
}

/** togreen's own bare clone of a repository. It is a cache: whatever is missing is fetched again. */
export class Clone {
  private constructor(
    readonly git: Git,
    private readonly remote: Remote,
    private readonly refs: string,
  ) {}

  static async open(cacheDir: string, ref: PullRef, remote: Remote, signal?: AbortSignal): Promise<Clone> {
    const gitDir = `${folderOf(cacheDir, 'clones', ref)}.git`;
    if (!existsSync(join(gitDir, 'HEAD'))) await create(gitDir);
    return new Clone(new Git({ gitDir, signal }), remote, `refs/togreen/${ref.number}`);
  }

  /** By SHA, since a pull request's refs lag behind its branch. */
  async fetch(sha: string): Promise<void> {
    const failure = await this.tryFetch(sha);
    if (failure) throw this.transportError(`fetch ${shortSha(sha)}`, failure);
  }

  /** For commits that a force-push may have taken away. Returns those that are here. */
  async fetchIfThere(shas: string[]): Promise<string[]> {
    const found = [];
    for (const sha of unique(shas)) {
      const failure = await this.tryFetch(sha);
      if (!failure) found.push(sha);
      else if (!/not our ref|couldn't find remote ref|unadvertised/.test(failure.stderr)) {
        throw this.transportError(`fetch ${shortSha(sha)}`, failure);
      }
    }
    return found;
  }

  /** Null when the commit or the file is gone. */
  async readAt(commit: string, path: string): Promise<Buffer | null> {
    if (!COMMIT_ID.test(commit)) return null;
    const { exitCode, stdout } = await this.git.attempt(['cat-file', 'blob', `${commit}:${path}`]);
    return exitCode === 0 ? stdout : null;
  }

  /** Moves the branch from `from` to its descendant `to`. False if the branch is anywhere else by now. */
  async push(branch: string, from: string, to: string): Promise<boolean> {
    // The lease forces nothing here. It keeps a plain push from bringing back commits, or a branch, that a person removed.
    const lease = `--force-with-lease=refs/heads/${branch}:${from}`;
    const result = await this.talk([
      'push',
      '--porcelain',
      lease,
      '--',
      this.remote.url,
      `${to}:refs/heads/${branch}`,
    ]);
    const said = result.stdout.toString() + result.stderr;
    if (result.exitCode === 0) return true;
    if (MOVED.test(said)) return false;
    if (!REFUSED.test(said)) throw this.transportError('push', result);
    const reasons = said.split('\n').filter((line) => /^remote: *\S|remote rejected/.test(line));
    throw new TogreenError(
      `GitHub refused the push to ${branch}: ${this.tidy(reasons.join(' ').replaceAll('remote: ', ''))} ` +
        'Change the rule or the token, then run `togreen resume`.',
    );
  }

  /** Lets go of a finished pull request's commits. One stays, so that the next fetch is small. */
  async release(): Promise<void> {
    const refs = (await this.git.text(['for-each-ref', '--format=%(refname)', this.refs]))
      .split('\n')
      .filter(Boolean);
    if (refs[0] === undefined) return;
    const input = [`update refs/togreen/latest ${refs[0]}`, ...refs.map((ref) => `delete ${ref}`), ''].join(
      '\n',
    );
    await this.git.attempt(['update-ref', '--stdin'], { input });
  }

  private async tryFetch(sha: string): Promise<GitResult | null> {
    if (!COMMIT_ID.test(sha))
      throw new TogreenError(`GitHub named "${oneLine(sha, 80)}" as a commit, which it is not.`);
    // A fetch that was killed can leave a commit without its files, so being there is not enough.
    const isWhole = await this.git.attempt([
      'rev-list',
      '--quiet',
      '--objects',
      sha,
      '--not',
      '--glob=refs/togreen',
    ]);
    if (isWhole.exitCode === 0) return null;
    const result = await this.talk([
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-write-fetch-head',
      '--',
      this.remote.url,
      sha,
    ]);
    if (result.exitCode !== 0) return result;
    await this.git.attempt(['update-ref', `${this.refs}/${sha}`, sha]);
    return null;
  }

  private talk(args: string[]): Promise<GitResult> {
    return this.git.attempt(args, { env: credentialsFor(this.remote, process.env) });
  }

  private transportError(action: string, { stderr }: GitResult): Error {
    const message = `git could not ${action}: ${this.tidy(stderr)}`;
    return DENIED.test(stderr)
      ? new TogreenError(`${message} Give the token read and write access to the repository's contents.`)
      : new PassingError(message);
  }

  private tidy(output: string): string {
    return oneLine(redact(output, [this.remote.token]), 600);
  }
}

/** Made beside its place and then moved, so that two processes that race get one whole clone. */
async function create(gitDir: string): Promise<void> {
  await mkdir(dirname(gitDir), { recursive: true, mode: 0o700 });
  const staging = await mkdtemp(`${gitDir}.new-`);
  try {
    await new Git({ gitDir: staging }).text(['init', '--quiet', '--bare', '--template=']);
    await rename(staging, gitDir);
  } catch (error) {
    await rm(staging, { recursive: true, force: true });
    if (!existsSync(join(gitDir, 'HEAD'))) throw error;
  }
}
