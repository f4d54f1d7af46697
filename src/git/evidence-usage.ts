import { declaredName, isPublic, languageOf } from '../core/triage/languages.js';
import { withEnclosingLines, type CodeLine } from '../core/triage/outline.js';
import { stemOf } from '../core/triage/paths.js';
import { fetchFilesOfTypes } from './fetch.js';
import { GitError, type Git } from './git.js';

/** A declaration, as other files would refer to it. */
export interface Declaration {
  path: string;
  /** A file is taken to use the declaration if it holds all of these words. */
  words: string[];
  extensions: string[];
}

/** Other code imports a file with one of these names by the name of its folder. */
const ENTRY_POINT = /^(?:index|mod|lib|main|__init__)$/;

export function moduleNameOf(path: string): string {
  const stem = stemOf(path);
  return ENTRY_POINT.test(stem) ? (path.split('/').at(-2) ?? stem) : stem;
}

/** The outermost declaration that holds the line. */
export function declarationAround(line: CodeLine, path: string): Declaration | undefined {
  const language = languageOf(path);
  const outermost = withEnclosingLines(line).findLast((outer) => declaredName(outer) !== undefined);
  const name = outermost && declaredName(outermost);
  if (!language || !outermost || name === undefined) return undefined;
  // A name like `run` is everywhere, so it counts only in a file that names its module too.
  const isDistinctive = /[A-Z_]/.test(name) && isPublic(outermost, language);
  const words = isDistinctive ? [name] : [name, ...(moduleNameOf(path).match(/\w+/g) ?? [])];
  return { path, words, extensions: language.extensions };
}

/** Searches the commit once, and answers which other files use each declaration. */
export async function findUsers(
  git: Git,
  commit: string,
  declarations: Declaration[],
): Promise<(declaration: Declaration) => string[]> {
  const filesWith = new Map(
    declarations.flatMap(({ words }) => words).map((word) => [word, new Set<string>()]),
  );
  if (filesWith.size > 0) {
    const extensions = new Set(declarations.flatMap((declaration) => declaration.extensions));
    const output = await search(git, commit, [...filesWith.keys()], [...extensions]);
    for (const [, file = '', word = ''] of output.matchAll(/([^\0]*)\0(\w+)\n/gy)) {
      filesWith.get(word)?.add(file.slice(commit.length + 1));
    }
  }
  return ({ path, words, extensions }) => {
    const [rarest, ...others] = words
      .flatMap((word) => filesWith.get(word) ?? [])
      .sort((a, b) => a.size - b.size);
    return [...(rarest ?? [])].filter(
      (file) =>
        file !== path &&
        others.every((files) => files.has(file)) &&
        extensions.includes(file.slice(file.lastIndexOf('.') + 1)),
    );
  };
}

async function search(git: Git, commit: string, words: string[], extensions: string[]): Promise<string> {
  const plain = ['-I', '-o', '-z', '--no-color', '--no-line-number', '--no-column', '-f', '-'];
  await fetchFilesOfTypes(git, commit, extensions);
  const scope = [commit, '--', ...extensions.map((extension) => `*.${extension}`)];
  const anyWord = `(${words.join('|')})`;
  // One Perl pattern is many times faster than the others, but git can be built without them.
  let result = await git.attempt(['grep', '-P', ...plain, ...scope], { input: `\\b${anyWord}\\b` });
  if (result.exitCode > 1)
    result = await git.attempt(['grep', '-E', '-w', ...plain, ...scope], { input: anyWord });
  if (result.exitCode > 1) throw new GitError(`git grep failed: ${result.stderr.trim()}`);
  return result.stdout.toString();
}
