import { stripVTControlCharacters } from 'node:util';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { approvalView } from '../../src/cli/view/status.js';
import { displayDiff } from '../../src/core/display-diff.js';
import { commandIn } from '../../src/core/pull/comment-commands.js';
import { markerIn } from '../../src/core/pull/record/read-marker.js';
import { quoteLine } from '../../src/core/quote.js';
import { diffComment } from '../../src/core/run/texts/diff-comment.js';
import { file, oddChanges, realPatch } from './odd-patches.js';
import { useRepository } from './repository.js';

const place = useRepository();
const given = { key: 'k1', id: 'f1', digest: 'd1', patch: '', introduction: 'Approve?' };
const finding = { id: 'f1', kind: 'ci', title: 'Fix', score: null, note: 'Fixed.' };

const diffOf = async (before, after) =>
  (await realPatch(place.clone.git, [{ path: 'a.txt', before, after }])).toString();
const inTerminal = (diff, kind = 'ci') => stripVTControlCharacters(approvalView({ ...finding, kind }, diff));
const bytesOf = (shown) =>
  Buffer.from(
    `${shown}\n`.replace(/<U\+([0-9A-F]+)>/g, (_all, hex) => String.fromCodePoint(parseInt(hex, 16))),
  );

test('the bytes of a patch can be recovered from the terminal and from the comment', async () => {
  const property = fc.asyncProperty(oddChanges, async (changes) => {
    const patch = await realPatch(place.clone.git, changes);
    fc.pre(patch.length > 0);
    const diff = patch.toString();

    const { notes } = displayDiff(diff);
    const terminal = inTerminal(diff)
      .split('\n')
      .slice(2, -notes.length || undefined)
      .join('\n');
    const { body } = diffComment(given, diff);
    const [, block, after] = body.split(/^```(?:diff)?$/m);
    const comment = block.slice(1, -1).replaceAll('\u200b', '');

    for (const shown of [terminal, comment]) {
      expect(bytesOf(shown)).toEqual(patch);
      expect(shown.replace(/(?<=\p{L})\u0338+/gu, '')).toMatch(/^[\n\t -~é日本🌱]*$/u);
      expect(shown).not.toMatch(/^(?!--- |\+\+\+ )[+-].*[ \t]$/m);
    }
    expect(block).not.toMatch(/```|@\w|<!--/);
    expect(after).toContain('`/togreen approve f1`');
    expect(commandIn(body)).toBeNull();
    expect(markerIn(body)).toMatchObject({ kind: 'diff', digest: 'd1' });
  });
  await fc.assert(property, { seed: 11, numRuns: 120 });
}, 300_000);

test('content that looks like a header is shown as content', async () => {
  const diff = await diffOf(
    file('-- a/x\n'),
    file('++ b/x\n//\u2028index = 1\rGIT binary patch\nrun(); \r\n\t\n'),
  );
  expect(displayDiff(diff).lines.slice(5)).toEqual([
    { kind: 'removed', text: '--- a/x' },
    { kind: 'added', text: '+++ b/x' },
    { kind: 'added', text: '+//<U+2028>index = 1<U+000D>GIT binary patch' },
    { kind: 'added', text: '+run(); <U+000D>' },
    { kind: 'added', text: '+<U+0009>' },
  ]);
});

test.each([
  ['executable', file('a'), file('a', '100755')],
  ['symbolic link', file('a', '120000'), file('../b', '120000')],
  ['submodule', { mode: '160000', commit: 'a' }, { mode: '160000', commit: 'b' }],
])('a mode is explained: %s', async (words, before, after) => {
  const diff = await diffOf(before, after);
  expect(inTerminal(diff)).toContain(words);
  expect(diffComment(given, diff).body).toContain(words);
});

test.each([
  ['a binary file', 'a\0b', 'binary file is not shown', true],
  ['bytes that are not UTF-8', [0x61, 0xe9, 0x0a], 'not UTF-8', true],
  ['a secret', `ghp_${'a1B2'.repeat(9)}\n`, 'like a secret', false],
  ['a secret that an escape would disguise', 'PASSWORD=\x01a1B2a1B2\n', 'like a secret', false],
  ['a long diff', 'line\n'.repeat(10_000), 'too long', false],
  ['a diff that quoting makes too long', '`'.repeat(39_000), 'too long', false],
])(
  '%s is named as not shown, and its approval needs the digest',
  async (_name, content, words, isEverywhere) => {
    const diff = await diffOf(null, file(content));
    const { body } = diffComment(given, diff);
    expect(body).toContain(words);
    expect(body).toContain('`/togreen approve f1@d1`');
    expect(body).not.toContain('a1B2');
    expect(body.length).toBeLessThan(55_000);
    expect(markerIn(body).kind).toBe('note');
    expect(inTerminal(diff).includes('This is not the whole change.')).toBe(isEverywhere);
  },
);

test('the file after a binary one is shown', async () => {
  const patch = await realPatch(place.clone.git, [
    { path: 'a.png', before: file('\0a'), after: file('\0b') },
    { path: 'b.txt', before: null, after: file('run();\n') },
  ]);
  expect(inTerminal(patch.toString())).toMatch(/a\.png\nindex .*\nBinary file.*\ndiff [^]*\n\+run\(\);\n/);
});

test('an unchanged line that is not UTF-8 hides nothing of the change', async () => {
  const diff = await diffOf(file(Buffer.from('é\na\n', 'latin1')), file(Buffer.from('é\nb\n', 'latin1')));
  expect(displayDiff(diff).omissions).toEqual([]);
});

test("a merge says that it brings in the base's commits", () => {
  expect(inTerminal('', 'conflict')).toContain("the base branch's commits");
  expect(diffComment({ ...given, merges: 'a'.repeat(40) }, '').body).toContain("the base branch's commits");
});

test.each(['\\`<details>`', '```<details>`'])('the summary %s cannot fold the diff away', (summary) => {
  expect(quoteLine(summary)).not.toContain('<details');
});
