import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parseGitDiff } from '../../src/core/triage/patch.js';
import { movedLine } from '../../src/git/moved-line.js';
import { touchedLines } from '../../src/git/touched-lines.js';
import { DIFF, splitAtNul } from '../../src/git/trees.js';
import { file, oddChanges, realPatch } from './odd-patches.js';
import { useRepository } from './repository.js';

const place = useRepository();
const KINDS = { 120000: 'symlink', 160000: 'submodule' };

test('the files and line counts of an odd patch are those that git reports', async () => {
  const { git } = place.clone;
  const property = fc.asyncProperty(oddChanges, async (changes) => {
    const files = parseGitDiff((await realPatch(git, changes)).toString());
    const rows = splitAtNul(await git.text([...DIFF, '--numstat', '-z', 'before', 'after']));
    const counts = rows.map((row) => /^(\d+)\t(\d+)\t(.*)$/s.exec(row));
    expect([...new Set(files.map(({ path }) => path))]).toEqual(counts.map((count) => count[3]));
    for (const [, added, removed, path] of counts) {
      const { before, after } = changes.find((change) => change.path === path);
      const parts = files.filter((each) => each.path === path);
      expect(parts.at(-1).kind).toBe(KINDS[(after ?? before).mode] ?? 'text');
      // A file that changes its type is in the patch twice, as deleted and as added.
      if (parts.length === 1) expect(parts[0]).toMatchObject({ added: +added, removed: +removed });
      else expect(parts.map(({ status }) => status)).toEqual(['deleted', 'added']);
    }
  });
  await fc.assert(property, { seed: 11, numRuns: 100 });
}, 300_000);

test('a binary file, a change of mode alone and a rename keep their odd names', async () => {
  const { git } = place.clone;
  const patch = await realPatch(git, [
    { path: 'a "b".png', before: file('\0a'), after: file('\0b') },
    { path: 'b\n', before: file('run\n'), after: file('run\n', '100755') },
    { path: 'c\u2028d ', before: file('moved\n'), after: null },
    { path: 'e\t\u2028f', before: null, after: file('moved\n') },
  ]);
  const same = [
    { path: 'a "b".png', kind: 'binary' },
    { path: 'b\n', kind: 'text', status: 'modified', hunks: [] },
  ];
  expect(parseGitDiff(patch.toString()).slice(0, 2)).toMatchObject(same);
  expect(parseGitDiff(await git.text(['diff-tree', '-p', '-M', 'before', 'after']))).toMatchObject([
    ...same,
    { path: 'e\t\u2028f', previousPath: 'c\u2028d ', status: 'renamed' },
  ]);
});

test('line numbers come from the named file alone, and not from its content', async () => {
  const { git } = place.clone;
  const patch = await realPatch(git, [
    { path: 'a.txt.bak', before: file('1\n'), after: file('2\n') },
    { path: 'b"', before: file('1\n2\n3\n'), after: file('1\nx\r@@ -1,0 +1,9 @@\rdiff --git a/x b/x\n3\n') },
  ]);
  expect([...touchedLines(patch.toString(), 'a.txt')]).toEqual([]);
  expect([...touchedLines(patch.toString(), 'b"')]).toEqual([2]);
  expect(await movedLine(git, { from: 'before', to: 'after' }, 'b"', 3)).toBe(3);
});
