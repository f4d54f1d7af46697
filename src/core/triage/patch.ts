import { parsePatch, type StructuredPatchHunk } from 'diff';
import { TogreenError } from '../errors.js';

export interface Hunk {
  /** The unindented line above the hunk, which git names after `@@`. */
  heading: string;
  /** `before` and `after` are the old and the new lines, each with the unchanged lines around them. */
  before: string[];
  after: string[];
}

export interface ChangedFile {
  path: string;
  /** The old path of a renamed file, or else null. */
  previousPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  kind: 'text' | 'binary' | 'symlink' | 'submodule';
  added: number;
  removed: number;
}

export interface FilePatch extends ChangedFile {
  hunks: Hunk[];
}

/** A file of a real diff, whose hunks also have their line numbers and their signed lines. */
export interface ParsedFile extends FilePatch {
  hunks: (Hunk & StructuredPatchHunk)[];
}

const FILE_HEADER = 'diff --git ';

/** Reads the output of `git diff`, with its usual `a/` and `b/` prefixes. */
export function parseGitDiff(diff: string): ParsedFile[] {
  if (diff.trim() === '') return [];
  if (!diff.startsWith(FILE_HEADER)) {
    throw new TogreenError(
      'The change cannot be judged, since it is not a git diff. Make it with `git diff`.',
    );
  }
  // The `m` flag would be wrong here: it also starts a line after a carriage return or U+2028.
  return diff.split(/(?<=\n)(?=diff --git )/).map(parseFile);
}

/**
 * `parsePatch` reads the hunks. It does not report a hunk's heading, an unchanged mode or git's binary format,
 * so those come from the header lines.
 */
function parseFile(section: string): ParsedFile {
  const [file] = parsePatch(section);
  const lines = section.split('\n');
  // A line of content starts with a sign, so it never matches a header's name.
  const header = (name: string): string | undefined =>
    lines.find((line) => line.startsWith(name))?.slice(name.length);
  const renamedFrom = header('rename from ');
  const target = header('rename to ') ?? header('copy to ');
  const mode = file?.newMode ?? file?.oldMode ?? header('index ')?.split(' ')[1];

  let status: ChangedFile['status'] = file?.isRename ? 'renamed' : 'modified';
  if (file?.isCreate ?? file?.isCopy) status = 'added';
  if (file?.isDelete) status = 'deleted';

  let kind: ChangedFile['kind'] = file?.isBinary || lines.includes('GIT binary patch') ? 'binary' : 'text';
  if (mode === '120000') kind = 'symlink';
  if (mode === '160000') kind = 'submodule';

  const headings = lines
    .filter((line) => line.startsWith('@@ '))
    .map((line) => line.replace(/^@@.*?@@ ?/, ''));
  const hunks = (file?.hunks ?? []).map((hunk, index) => ({
    ...hunk,
    heading: headings[index] ?? '',
    before: linesWithSign(hunk, ' -'),
    after: linesWithSign(hunk, ' +'),
  }));
  return {
    path: target === undefined ? newNameIn(lines[0] ?? '').slice('b/'.length) : unquote(target),
    previousPath: renamedFrom === undefined ? null : unquote(renamedFrom),
    status,
    kind,
    added: hunks.flatMap((hunk) => linesWithSign(hunk, '+')).length,
    removed: hunks.flatMap((hunk) => linesWithSign(hunk, '-')).length,
    hunks,
  };
}

function linesWithSign({ lines }: StructuredPatchHunk, signs: string): string[] {
  return lines
    .filter((line) => signs.includes(line.charAt(0)))
    .map((line) => line.slice(1).replace(/\r$/, ''));
}

/** `parsePatch` keeps a name whole only in a `diff --git` line. Elsewhere it trims it, or cuts it at U+2028. */
function newNameIn(fileHeader: string): string {
  return parsePatch(fileHeader)[0]?.newFileName ?? '';
}

function unquote(name: string): string {
  return name.startsWith('"') ? newNameIn(`${FILE_HEADER}${name} ${name}`) : name;
}
