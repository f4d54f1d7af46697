import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { sortConflicts } from '../../src/git/conflicts.js';
import { scratchCommit, versionAt, withVersions } from '../../src/git/trees.js';
import { Worktree } from '../../src/git/worktree.js';
import { useRepository } from './repository.js';

const place = useRepository();

const LONG = 'one\ntwo\nthree\nfour\nfive\n';
const link = (text) => ({ mode: '120000', text });
const executable = (text) => ({ mode: '100755', text });
const submodule = (digit) => ({ mode: '160000', oid: digit.repeat(40) });
const pointer = (digit) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${digit.repeat(64)}\nsize 1\n`;

async function commit(parent, files) {
  const { git } = place.clone;
  const changes = [];
  for (const [path, file] of Object.entries(files)) {
    const { mode = '100644', text = file, oid } = file ?? {};
    const blob = () => git.text(['hash-object', '-w', '--stdin'], { input: text });
    changes.push({ path, version: file === null ? null : { mode, oid: oid ?? (await blob()) } });
  }
  return scratchCommit(git, await withVersions(git, parent, changes), parent);
}

async function merge(before, ours, theirs) {
  const { git } = place.clone;
  const ancestor = await commit(await place.commit({ 'README.md': 'Seeds\n' }), before);
  const worktree = new Worktree(git, join(place.directory, 'merging'), 'merging');
  return sortConflicts(
    git,
    await worktree.merge(await commit(ancestor, ours), await commit(ancestor, theirs)),
  );
}

const textIn = async ({ tree }, path) => (await place.clone.readAt(tree, path)).toString();

test.each([
  [
    'a binary file',
    { a: '\0a' },
    { a: '\0b' },
    { a: '\0c' },
    /^a not mergeable.*blob \w{7} here, blob \w{7} on/,
  ],
  ['a deleted binary file', { a: '\0a' }, { a: '\0b' }, { a: null }, /no such file on the base/],
  ['a pointer of Git LFS', { a: pointer('1') }, { a: pointer('2') }, { a: pointer('3') }, /not mergeable/],
  [
    '-merge',
    { '.gitattributes': 'a -merge\n', a: 'a\n' },
    { a: '<<<<<<< b\n' },
    { a: 'c\n' },
    /not mergeable/,
  ],
  ['a link', { a: link('x') }, { a: link('y') }, { a: link('z') }, /a link to y here, a link to z on/],
  ['a link against a file', { a: 'a\n' }, { a: link('y') }, { a: 'c\n' }, /^a .*a link to y here/m],
  [
    'a submodule',
    { a: submodule('1') },
    { a: submodule('2') },
    { a: submodule('3') },
    /2{7} here, commit 3{7}/,
  ],
  ['a deleted submodule', { a: submodule('1') }, { a: null }, { a: submodule('3') }, /a submodule: no such/],
  ['two modes', { b: 'b\n' }, { a: executable('a\n') }, { a: 'a\n' }, /executable blob \w+ here, blob/],
  ['a file against a folder', { a: 'a\n' }, { a: 'b\n' }, { a: null, 'a/b': 'c\n' }, /^a a folder/],
  [
    'two new names',
    { a: LONG },
    { a: null, b: LONG },
    { a: null, c: LONG },
    /^a renamed on both.*\nb .*\nc /,
  ],
  ['a renamed folder', { 'x/a': LONG }, { 'x/b': 'b\n' }, { 'x/a': null, 'y/a': LONG }, /^y\/b a rename/],
  ['an unknown lockfile', { 'mix.lock': 'a\n' }, { 'mix.lock': 'b\n' }, { 'mix.lock': 'c\n' }, /regenerate/],
])('%s is left to a person, who is told both sides', async (_name, before, ours, theirs, told) => {
  const { conflicts } = await merge(before, ours, theirs);
  expect(new Set(conflicts.map(({ kind }) => kind))).toEqual(new Set(['choice']));
  expect(conflicts.map(({ path, sides }) => `${path} ${sides}`).join('\n')).toMatch(told);
});

test('a deletion gets markers that show both sides', async () => {
  const merged = await merge(
    { 'ü *': 'old', b: 'before\n', c: LONG },
    { 'ü *': 'ours', b: null, c: null, d: LONG },
    { 'ü *': null, b: 'theirs\n', c: null },
  );
  expect(merged.conflicts.map(({ path, kind }) => `${path} ${kind}`)).toEqual([
    'b deletion',
    'd deletion',
    'ü * deletion',
  ]);
  expect(await textIn(merged, 'ü *')).toMatch(
    /^<{7} .*\nours\n\|{7} .*\nold\n={7}\n>{7} the base deleted this file\n$/,
  );
  expect(await textIn(merged, 'b')).toMatch(
    /^<{7} the pull request deleted.*\n\|{7} .*\nbefore\n={7}\ntheirs\n>{7} /,
  );
});

test('text in a renamed file goes to the agent, and a lockfile to its package manager', async () => {
  const merged = await merge(
    { a: `${LONG}old\n`, 'web/yarn.lock': 'a\n', lib: submodule('1') },
    { a: `${LONG}ours\n`, 'web/yarn.lock': 'b\n' },
    { a: null, b: `${LONG}theirs\n`, 'web/yarn.lock': 'c\n', lib: submodule('2') },
  );
  expect(merged.conflicts).toMatchObject([
    { path: 'b', kind: 'text' },
    { path: 'web/yarn.lock', kind: 'lockfile', tool: { program: 'yarn' } },
  ]);
  expect(await place.clone.git.text(['rev-parse', `${merged.tree}:lib`])).toBe('2'.repeat(40));
  expect(await versionAt(place.clone.git, merged.tree, 'a')).toBeNull();
});

test("a merge driver in the operator's config does not drop the base's change", async () => {
  await place.clone.git.text(['config', 'merge.ours.driver', 'true']);
  const merged = await merge(
    { '.gitattributes': 'a merge=ours\n', a: 'old\n' },
    { a: 'ours\n' },
    { a: 'theirs\n' },
  );
  expect(merged.conflicts).toEqual([{ path: 'a', kind: 'text' }]);
  expect(await textIn(merged, 'a')).toContain('theirs\n');
});
