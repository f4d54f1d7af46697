import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

/** Contents by path. Null deletes the file, and `{ submodule }` names a submodule's commit. */
export type Files = Record<string, string | null | { submodule: string }>;

export interface Signature {
  name: string;
  email: string;
  at: number;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}

export interface TreeEntry {
  mode: string;
  name: string;
  type: string;
  oid: string;
}

const COMMIT_FORMAT = '--format=%H%n%T%n%P%n%an%n%ae%n%at%n%cn%n%ce%n%ct%n%B';

/** The environment in which git runs, without the user's configuration or credentials. */
export function gitEnvironment(config: Record<string, string> = {}): NodeJS.ProcessEnv {
  const entries = Object.entries(config);
  return {
    PATH: process.env.PATH,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_COUNT: String(entries.length),
    ...Object.fromEntries(entries.map(([key], index) => [`GIT_CONFIG_KEY_${index}`, key])),
    ...Object.fromEntries(entries.map(([, value], index) => [`GIT_CONFIG_VALUE_${index}`, value])),
  };
}

/**
 * A bare git repository. Its methods are synchronous, so that no request sees half a change. They take SHAs and not
 * ref names, so their answers can be cached.
 */
export class BareRepository {
  private readonly answers = new Map<string, Buffer | null>();

  /** A fork shares its parent's objects, as on GitHub. */
  constructor(
    readonly path: string,
    defaultBranch: string,
    parent?: BareRepository,
  ) {
    mkdirSync(path, { recursive: true });
    this.run(['init', '--quiet', '--bare', '--template=', `--initial-branch=${defaultBranch}`]);
    if (parent) {
      rmSync(join(path, 'objects'), { recursive: true });
      symlinkSync(join(parent.path, 'objects'), join(path, 'objects'));
    }
  }

  branches(): Map<string, string> {
    const listing = this.run(['for-each-ref', '--format=%(objectname)%(refname:lstrip=2)', 'refs/heads']);
    return new Map(split(listing, '\n').map((line) => [line.slice(40), line.slice(0, 40)]));
  }

  setRef(ref: string, sha: string | null): void {
    this.run(sha === null ? ['update-ref', '-d', ref] : ['update-ref', ref, sha]);
  }

  resolve(revision: string): string | undefined {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', revision];
    const isFixed = /^[\da-f]{40}/.test(revision);
    return (isFixed ? this.askUntilFound(args) : this.attempt(args))?.toString().trim();
  }

  commitFiles(parent: string | undefined, files: Files, message: string, author: Signature): string {
    const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
    const changes = Object.entries(files).map(([path, text]) =>
      text === null
        ? `D ${JSON.stringify(path)}`
        : typeof text === 'object'
          ? `M 160000 ${text.submodule} ${JSON.stringify(path)}`
          : `M ${text.startsWith('#!') ? 100755 : 100644} inline ${JSON.stringify(path)}\n${data(text)}`,
    );
    const script = [
      `commit refs/scratch\nmark :1\ncommitter ${identity(author)}\n${data(`${message}\n`)}`,
      ...(parent ? [`from ${parent}`] : []),
      ...changes,
      '\nget-mark :1\nreset refs/scratch\n\n',
    ];
    return this.run(['fast-import', '--quiet'], script.join('\n')).trim();
  }

  commitTree({ tree, parents, author, committer, message }: Omit<Commit, 'sha'>): string {
    const headers = [
      `tree ${tree}`,
      ...parents.map((parent) => `parent ${parent}`),
      `author ${identity(author)}`,
      `committer ${identity(committer)}`,
    ];
    return this.run(
      ['hash-object', '-w', '-t', 'commit', '--stdin'],
      `${headers.join('\n')}\n\n${message}\n`,
    ).trim();
  }

  /** The merged tree, or null on a conflict. */
  mergeTree(ours: string, theirs: string): string | null {
    return this.ask(['merge-tree', '--write-tree', ours, theirs])?.toString().trim() ?? null;
  }

  mergeBase(one: string, other: string): string | undefined {
    return this.ask(['merge-base', one, other])?.toString().trim();
  }

  commit(sha: string): Commit {
    const text = this.ask(['log', '-1', COMMIT_FORMAT, sha, '--']);
    if (!text) throw new Error(`There is no commit ${sha} in ${this.path}.`);
    return parseCommit(text.toString());
  }

  /** Oldest first. */
  log(tip: string, without?: string): Commit[] {
    const range = without ? `${without}..${tip}` : tip;
    const text = this.ask(['log', '-z', '--reverse', '--topo-order', COMMIT_FORMAT, range, '--']);
    return split(text?.toString(), '\0').map(parseCommit);
  }

  /** `object` is an id or `sha:path`. Null when it is not a file. */
  blob(object: string): Buffer | null {
    return this.askUntilFound(['cat-file', 'blob', object]);
  }

  typeOf(oid: string): string | undefined {
    return this.askUntilFound(['cat-file', '-t', oid])?.toString().trim();
  }

  entries(tree: string): TreeEntry[] {
    return split(this.ask(['ls-tree', '-z', tree])?.toString(), '\0').map((line) => {
      const [mode = '', type = '', oid = ''] = line.split(/\s/, 3);
      return { mode, type, oid, name: line.slice(line.indexOf('\t') + 1) };
    });
  }

  diff(from: string, to: string, options: string[]): string {
    return this.attempt(['diff', ...options, from, to, '--'])?.toString() ?? '';
  }

  private ask(args: string[]): Buffer | null {
    const key = args.join('\0');
    if (!this.answers.has(key)) this.answers.set(key, this.attempt(args));
    return this.answers.get(key) ?? null;
  }

  /** A missing object is not cached, since it may be pushed later. */
  private askUntilFound(args: string[]): Buffer | null {
    const answer = this.ask(args);
    if (!answer) this.answers.delete(args.join('\0'));
    return answer;
  }

  private attempt(args: string[]): Buffer | null {
    const { status, stdout } = this.spawn(args);
    return status === 0 ? stdout : null;
  }

  private run(args: string[], input?: string): string {
    const { status, stdout, stderr } = this.spawn(args, input);
    if (status !== 0) throw new Error(`git ${args.join(' ')} failed in ${this.path}: ${stderr.toString()}`);
    return stdout.toString();
  }

  private spawn(args: string[], input?: string): { status: number | null; stdout: Buffer; stderr: Buffer } {
    const env = { ...gitEnvironment(), GIT_DIR: this.path };
    const result = spawnSync('git', args, { cwd: this.path, env, input, maxBuffer: Infinity });
    if (result.error) throw result.error;
    return result;
  }
}

function split(text: string | undefined, separator: string): string[] {
  return text?.split(separator).filter(Boolean) ?? [];
}

function identity({ name, email, at }: Signature): string {
  return `${name} <${email}> ${Math.floor(at / 1000)} +0000`;
}

function parseCommit(text: string): Commit {
  const [sha = '', tree = '', parents, ...rest] = text.split('\n');
  const signature = ([name = '', email = '', at]: string[]): Signature => ({
    name,
    email,
    at: Number(at) * 1000,
  });
  return {
    sha,
    tree,
    parents: split(parents, ' '),
    author: signature(rest),
    committer: signature(rest.slice(3)),
    message: rest.slice(6).join('\n').trimEnd(),
  };
}
