import { TogreenError } from '../errors.js';

export interface Hunk {
  /** The unindented line above the hunk, which git names after `@@`. */
  heading: string;
  /** Each side with its context. */
  before: string[];
  after: string[];
}

export interface ChangedFile {
  path: string;
  /** Set for a renamed file. */
  previousPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  kind: 'text' | 'binary' | 'symlink' | 'submodule';
  added: number;
  removed: number;
}

export interface FilePatch extends ChangedFile {
  hunks: Hunk[];
}

const FILE_HEADER = 'diff --git ';
const HUNK_HEADER = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@ ?(.*)/;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Reads the output of `git diff`. */
export function parsePatch(patch: string): FilePatch[] {
  const sections: string[][] = [];
  for (const line of patch.split('\n')) {
    if (line.startsWith(FILE_HEADER)) sections.push([]);
    sections.at(-1)?.push(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
  if (sections.length === 0 && patch.trim() !== '') {
    throw new TogreenError(
      'The change cannot be judged, since it is not a git diff. Make it with `git diff`.',
    );
  }
  return sections.map(parseFile);
}

function parseFile(lines: string[]): FilePatch {
  const firstHunk = lines.findIndex((line) => HUNK_HEADER.test(line));
  const headers = firstHunk === -1 ? lines : lines.slice(0, firstHunk);
  const header = (name: string): string | undefined =>
    headers.find((line) => line.startsWith(name))?.slice(name.length);
  const renamedFrom = header('rename from ');
  const target = header('rename to ') ?? header('copy to ');
  const mode = header('new file mode ') ?? header('deleted file mode ') ?? header('index ')?.split(' ')[1];

  let status: ChangedFile['status'] = renamedFrom === undefined ? 'modified' : 'renamed';
  if (header('new file mode ') ?? header('copy to ')) status = 'added';
  if (header('deleted file mode ')) status = 'deleted';

  let kind: ChangedFile['kind'] = 'text';
  if ((header('GIT binary patch') ?? header('Binary files ')) !== undefined) kind = 'binary';
  if (mode === '120000') kind = 'symlink';
  if (mode === '160000') kind = 'submodule';

  return {
    path: target === undefined ? repeatedPath(header(FILE_HEADER) ?? '') : unquote(target),
    previousPath: renamedFrom === undefined ? null : unquote(renamedFrom),
    status,
    kind,
    ...parseHunks(lines.slice(headers.length)),
  };
}

function parseHunks(lines: string[]): Pick<FilePatch, 'hunks' | 'added' | 'removed'> {
  const hunks: Hunk[] = [];
  let [added, removed, oldLength, newLength] = [0, 0, 0, 0];
  for (const line of lines) {
    const start = HUNK_HEADER.exec(line);
    const hunk = hunks.at(-1);
    if (start) {
      [oldLength, newLength] = [Number(start[1] ?? 1), Number(start[2] ?? 1)];
      hunks.push({ heading: start[3] ?? '', before: [], after: [] });
    } else if (hunk && (hunk.before.length < oldLength || hunk.after.length < newLength)) {
      const [sign, text] = [line.charAt(0), line.slice(1)];
      if (sign === '\\') continue;
      if (sign === '+') added++;
      else hunk.before.push(text);
      if (sign === '-') removed++;
      else hunk.after.push(text);
    }
  }
  return { hunks, added, removed };
}

/** `a/<path> b/<path>` splits in the middle, whatever spaces the path holds. */
function repeatedPath(pair: string): string {
  const middle = (pair.length - 1) / 2;
  const [left, right] = [unquote(pair.slice(0, middle)), unquote(pair.slice(middle + 1))];
  return left === right ? right : right.slice(right.indexOf('/') + 1);
}

function unquote(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(/(?:\\[0-7]{3})+|\\(.)/g, (octals, letter?: string) => {
    if (letter !== undefined) return ESCAPES[letter] ?? letter;
    const bytes = octals.slice(1).split('\\');
    return new TextDecoder().decode(Uint8Array.from(bytes, (byte) => parseInt(byte, 8)));
  });
}
