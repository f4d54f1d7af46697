import { describe, expect, test } from '@jest/globals';
import { movedLine } from '../../src/git/moved-line.js';
import { MOST_FILES, scopeOf } from '../../src/git/scope.js';
import { applyPatch, changedFiles, patchBetween, treeOf } from '../../src/git/trees.js';
import { undoneFiles } from '../../src/git/undone.js';
import { useRepository } from './repository.js';

const place = useRepository();
const { commit } = place;

/** A file with one letter on each line. */
const lines = (letters) => ({ 'a b.txt': [...letters, ''].join('\n') });

test('a patch carries odd names, modes, deletions and line ends, and knows when it no longer applies', async () => {
  const { git } = place.clone;
  const from = await commit({ '*.txt': 'one\r\n', gone: 'x\n', 'other.txt': 'x\n' });
  const to = await commit({ '*.txt': 'two\r\nno end', gone: null, '--ü "x".sh': '#!/bin/sh\n' }, from);
  const more = await commit({ 'other.txt': 'y\n' }, to);
  const patch = await patchBetween(git, from, more, await changedFiles(git, from, to));

  expect(await applyPatch(git, from, patch)).toBe(await treeOf(git, to));
  expect(await applyPatch(git, await commit({ '*.txt': 'three\r\n' }, from), patch)).toBeNull();
});

test.each([
  ['lines added above', 'XYabcde', 5],
  ['a line added right above', 'abXcde', 4],
  ['a line added right below', 'abcXde', 3],
  ['lines removed above and below', 'bce', 2],
  ['the line rewritten', 'XabYZde', 4],
  ['everything removed', '', 1],
])('line 3 is followed with %s', async (_name, letters, expected) => {
  const from = await commit(lines('abcde'));
  const to = await commit(lines(letters), from);
  expect(await movedLine(place.clone.git, { from, to }, 'a b.txt', 3)).toBe(expected);
});

describe('a fix that turned e into E', () => {
  test.each([
    ['stands under later commits', 'XabcdEfghi', 'fix', false],
    ['stands after a rebase', 'abcdEfghiX', 'base', false],
    ['stands when its neighbours are edited', 'abcXEYghi', 'fix', false],
    ['stands when it is improved on', 'abcdZfghi', 'fix', false],
    ['is undone by hand', 'abcdefghi', 'fix', true],
    ['is undone by a force-push with edits nearby', 'abXdefYhi', 'base', true],
    ['is undone by a force-push that edits its neighbours', 'abcXeYghi', 'base', true],
  ])('%s', async (_name, letters, parent, isUndone) => {
    const base = await commit(lines('abcdefghi'));
    const fix = await commit(lines('abcdEfghi'), base);
    const head = await commit(lines(letters), { base, fix }[parent]);
    expect(await undoneFiles(place.clone.git, head, fix)).toEqual(isUndone ? ['a b.txt'] : []);
  });

  test('is undone by a revert, whatever its line has become', async () => {
    const fix = await commit(lines('dEf'), await commit(lines('def')));
    const head = await commit(lines('dZf'), fix, `Revert\n\nThis reverts commit ${fix}.`);
    expect(await undoneFiles(place.clone.git, head, fix)).toEqual(['a b.txt']);
  });
});

describe('the scope of a fix', () => {
  const request = { paths: ['src/stock.js'], text: 'Also say so in CHANGES.md.' };

  test('takes named files and tests, doubts connected code, and leaves out the rest', async () => {
    const from = await commit({ 'src/stock.js': "import './shelf.js';\n", 'test/old.test.js': 'old\n' });
    const files = {
      'src/stock.js': "import './shelf.js';\nfixed\n",
      'CHANGES.md': 'Fixed.\n',
      'test/regression.test.js': 'new\n',
      'src/shelf.js': 'used by it\n',
      'src/shop.js': "import './stock.js';\n",
      'src/restock.js': 'unrelated\n',
      'test/old.test.js': 'weakened\n',
      'README.md': 'About stock.\n',
      '.github/workflows/stock.yml': 'on: push\n',
    };
    const trees = { from, to: await commit(files, from) };

    expect(await scopeOf(place.clone, trees, Object.keys(files), request)).toEqual({
      asked: ['src/stock.js', 'CHANGES.md', 'test/regression.test.js'],
      connected: ['src/shelf.js', 'src/shop.js'],
      stray: ['src/restock.js', 'test/old.test.js', 'README.md', '.github/workflows/stock.yml'],
    });
  });

  test('leaves out all of an install', async () => {
    const sha = await commit({ 'src/stock.js': 'x\n' });
    const stray = Array.from({ length: MOST_FILES + 1 }, (_, index) => `vendor/test/${index}.js`);
    const scope = await scopeOf(place.clone, { from: sha, to: sha }, ['src/stock.js', ...stray], request);
    expect(scope).toEqual({ asked: ['src/stock.js'], connected: [], stray });
  });
});
