import picomatch from 'picomatch';
import { listed } from '../words.js';
import { parsePatch, type ChangedFile, type FilePatch } from './patch.js';
import { isTestPath } from './paths.js';
import { traitsOf, type Traits } from './traits.js';

export interface FileChange extends ChangedFile, Traits {
  isTest: boolean;
}

/** A trait holds for the change if it holds for any of its files. */
export interface Change extends Traits {
  files: FileChange[];
}

/** Lines that a suggestion replaces, under the unindented line that encloses them. */
export interface Replacement {
  path: string;
  heading: string;
  before: string[];
  after: string[];
}

const CONFIRMED_TRAITS: [keyof Traits, string][] = [
  ['weakensTests', 'it skips, deletes or weakens a test'],
  ['changesAssertions', 'it changes existing test assertions or fixtures'],
  ['changesPublicApi', 'it changes public API'],
  ['editsCi', 'it edits the CI configuration'],
];

export function describeChange(patch: string): Change {
  return changeOf(parsePatch(patch));
}

export function describeReplacement({ path, ...hunk }: Replacement): Change {
  return changeOf([
    {
      path,
      previousPath: null,
      status: 'modified',
      kind: 'text',
      added: countAbsent(hunk.after, new Set(hunk.before)),
      removed: countAbsent(hunk.before, new Set(hunk.after)),
      hunks: [hunk],
    },
  ]);
}

/** Why a person has to see this fix of CI before it is pushed. Empty if nobody has to. */
export function reasonsToConfirm(change: Change, protectedPaths: string[]): string[] {
  const reasons = CONFIRMED_TRAITS.map(([trait, reason]) => ({
    reason,
    paths: change.files.filter((file) => file[trait]).map(({ path }) => path),
  }));
  reasons.push({
    reason: 'it edits a protected path',
    paths: protectedAmong(pathsOf(change), protectedPaths),
  });
  return reasons
    .filter(({ paths }) => paths.length > 0)
    .map(({ reason, paths }) => `${reason} (${listed(paths, 3)})`);
}

/** Both ends of a rename count. */
export function pathsOf({ files }: Change): string[] {
  return files.flatMap(({ path, previousPath }) => (previousPath === null ? [path] : [previousPath, path]));
}

/** A pattern that names a folder protects all below it. Case is ignored, as some file systems ignore it. */
export function protectedAmong(paths: string[], protectedPaths: string[]): string[] {
  const globs = protectedPaths
    .map((pattern) => pattern.replace(/^\.?\/|\/$/g, ''))
    .filter((pattern) => pattern !== '')
    .flatMap((pattern) => [pattern, `${pattern}/**`]);
  const isProtected = picomatch(globs, { dot: true, nocase: true, nonegate: true });
  // A wildcard does not match a line break, which a file name can hold.
  return paths.filter((path) => isProtected(path.replace(/[\n\r\u2028\u2029]/g, '_')));
}

function changeOf(patches: FilePatch[]): Change {
  const files = patches.map((patch): FileChange => {
    const { hunks: _hunks, ...file } = patch;
    return { ...file, isTest: isTestPath(file.path), ...traitsOf(patch) };
  });
  const any = (trait: keyof Traits): boolean => files.some((file) => file[trait]);
  return {
    files,
    changesAssertions: any('changesAssertions'),
    weakensTests: any('weakensTests'),
    changesPublicApi: any('changesPublicApi'),
    changesErrorHandling: any('changesErrorHandling'),
    changesAsync: any('changesAsync'),
    editsCi: any('editsCi'),
  };
}

function countAbsent(lines: string[], from: Set<string>): number {
  return lines.filter((line) => !from.has(line)).length;
}
