import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { patchBetween } from '../../src/git/trees.js';

const PIECES = [
  ...['\n', '\n', '\n', '\r', '\r\n', '\u2028', '\u2029', '\u0085', '\v', '\f', '\b', ' ', '\t', '\u00a0'],
  ...[
    'index ',
    'GIT binary patch',
    'diff --git a/x b/x',
    '-- a/x',
    '++ b/x',
    '@@ -1 +1 @@',
    'Index: x',
    '- ',
  ],
  ...['\\ No newline at end of file', 'new mode 120000', 'rename to y', '\x1b[2K', '\x1b[8m', '\x9b1A'],
  ...['\u202e', '\u2066', '\u200b', '\u200f', '\ufeff', '\u3164', '\u{e0041}', '\ufe0f', '\u0338', '\u00ad'],
  ...['<U+000D>', '<', 'U+', '```', '`', '~~~', '@marta', '#1', '<!--', '/togreen approve', '![', '</pre>'],
  ...['run();', 'é', '日本', '🌱'],
];
const NAMES = [
  ...['a.txt', 'a.txt.bak', 'a b/c', 'x b/y', 'ends ', 'ends\u00a0', 'é', '"q"', 'back\\\\slash', 'tab\t'],
  ...['new\nline', 'cr\rindex ', 'u\u2028index ', '\u202egpj.sh', '\x1b[8m', '```', '-dash', '*'],
];

const text = fc
  .array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' })
  .map((pieces) => Buffer.from(pieces.join('')));
const entry = fc.oneof(
  { weight: 8, arbitrary: fc.record({ mode: fc.constantFrom('100644', '100755'), content: text }) },
  { weight: 1, arbitrary: fc.record({ mode: fc.constant('120000'), content: text }) },
  { weight: 1, arbitrary: fc.record({ mode: fc.constant('160000'), commit: fc.constantFrom('a', 'b') }) },
  { weight: 3, arbitrary: fc.constant(null) },
);

/** Files with odd names and content, each as it is before and after a change. Null means that it is absent. */
export const oddChanges = fc.uniqueArray(
  fc.record({ path: fc.constantFrom(...NAMES), before: entry, after: entry }),
  { minLength: 1, maxLength: 5, selector: ({ path }) => path },
);

export const file = (content, mode = '100644') => ({ mode, content: Buffer.from(content) });

/** Has git store both sides of the changes, and returns the patch between them as a fix would hold it. */
export async function realPatch(git, changes) {
  const quoted = (path) =>
    [...Buffer.from(path)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  const stream = ['before', 'after'].flatMap((side) => [
    `commit refs/heads/${side}\ncommitter M <m@example.com> 0 +0000\ndata 0\n`,
    ...changes.flatMap(({ path, [side]: entry }) => {
      if (!entry) return [];
      if (entry.commit) return `M 160000 ${entry.commit.repeat(40)} "${quoted(path)}"\n`;
      return [
        `M ${entry.mode} inline "${quoted(path)}"\ndata ${entry.content.length}\n`,
        entry.content,
        '\n',
      ];
    }),
  ]);
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  execFileSync('git', [`--git-dir=${git.place.gitDir}`, 'fast-import', '--quiet', '--force'], { input });
  return patchBetween(
    git,
    'before',
    'after',
    changes.map(({ path }) => path),
  );
}
