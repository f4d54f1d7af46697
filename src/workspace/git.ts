import { execa } from 'execa';
import { TogreenError } from '../core/errors.js';

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

export interface GitPlace {
  gitDir: string;
  workTree?: string;
  signal?: AbortSignal;
}

export class GitError extends TogreenError {}

// A pull request's files must not make git run anything, and the operator's config must not change a fix.
const FIXED_CONFIG = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'core.autocrlf=false',
  'core.quotePath=false',
  'rerere.enabled=false',
  'submodule.recurse=false',
  'gc.autoDetach=false',
].flatMap((setting) => ['-c', setting]);

const FIXED_ENV = { GIT_TERMINAL_PROMPT: '0', GIT_LFS_SKIP_SMUDGE: '1', LC_ALL: 'C' };

const INHERITED_LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|NAMESPACE|PREFIX)$/;

/** Runs git against one explicit repository, never the one that a `.git` file points to. */
export class Git {
  constructor(readonly place: GitPlace) {}

  /** The output as text, less its final newline. Throws if git fails. */
  async text(args: string[], options: GitOptions = {}): Promise<string> {
    return (await this.bytes(args, options)).toString().replace(/\n$/, '');
  }

  async bytes(args: string[], options: GitOptions = {}): Promise<Buffer> {
    const result = await this.attempt(args, options);
    if (result.exitCode !== 0) throw new GitError(`git ${args[0] ?? ''} failed: ${result.stderr.trim()}`);
    return result.stdout;
  }

  /** For commands whose exit code is an answer. */
  async attempt(args: string[], options: GitOptions = {}): Promise<GitResult> {
    const { gitDir, workTree, signal } = this.place;
    const location = [`--git-dir=${gitDir}`, ...(workTree ? [`--work-tree=${workTree}`] : [])];
    const inherited = Object.entries(process.env).filter(([name]) => !INHERITED_LOCATION.test(name));
    const result = await execa('git', [...FIXED_CONFIG, ...location, ...args], {
      cwd: workTree ?? gitDir,
      env: { ...Object.fromEntries(inherited), ...FIXED_ENV, ...options.env },
      extendEnv: false,
      ...(options.input === undefined ? { stdin: 'ignore' } : { input: options.input }),
      encoding: 'buffer',
      stripFinalNewline: false,
      reject: false,
      cancelSignal: signal,
    });
    signal?.throwIfAborted();
    if (result.exitCode === undefined) {
      throw new GitError(
        `git could not run (${result.shortMessage ?? 'no exit code'}). Run \`togreen doctor\`.`,
      );
    }
    return {
      exitCode: result.exitCode,
      stdout: Buffer.from(result.stdout),
      stderr: Buffer.from(result.stderr).toString(),
    };
  }
}
