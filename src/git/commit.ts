import { TogreenError } from '../core/errors.js';
import { oneLine } from '../core/words.js';
import type { Git } from './git.js';

export interface Author {
  name: string;
  email: string;
  /** Commits get a cryptographic signature. */
  signs: boolean;
  /** Commits get a `Signed-off-by` trailer. */
  signsOff: boolean;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
}

export async function commit(
  git: Git,
  author: Author,
  { tree, parents, message }: NewCommit,
): Promise<string> {
  const identity = ['-c', `user.name=${author.name}`, '-c', `user.email=${author.email}`];
  const args = [
    'commit-tree',
    ...(author.signs ? ['-S'] : []),
    ...parents.flatMap((sha) => ['-p', sha]),
    tree,
  ];
  const input = author.signsOff ? await signedOff(git, identity, message) : message;
  const { exitCode, stdout, stderr } = await git.attempt([...identity, ...args], { input });
  if (exitCode === 0) return stdout.toString().trim();
  throw new TogreenError(
    author.signs
      ? `Commits must be signed, and git cannot sign here: ${oneLine(stderr, 300)} ` +
          'Set up `user.signingkey` in your global git config so that it needs no prompt, then run `togreen resume`.'
      : `git could not commit: ${oneLine(stderr, 300)}`,
  );
}

/** A DCO check compares the sign-off with the author, whose name git may trim or take from elsewhere. So git is asked. */
async function signedOff(git: Git, identity: string[], message: string): Promise<string> {
  const author = (await git.text([...identity, 'var', 'GIT_AUTHOR_IDENT'])).replace(/ \d+ [+-]\d+$/, '');
  const text = message.trimEnd();
  const endsInTrailer = /\n[\w-]+: .*$/.test(text);
  return `${text}\n${endsInTrailer ? '' : '\n'}Signed-off-by: ${author}\n`;
}
