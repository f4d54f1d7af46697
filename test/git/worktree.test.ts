import { describe, expect, jest, test } from '@jest/globals';
import {
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { applyPatch, changedFiles, patchBetween, scratchCommit } from '../../src/git/trees.js';
import { Worktree } from '../../src/git/worktree.js';
import { useRepository } from './repository.js';

const place = useRepository();
const { commit } = place;

async function checkedOut(name, sha) {
  const worktree = new Worktree(place.clone.git, join(place.directory, 'trees', name), name);
  await worktree.checkOut(sha);
  const at = (path) => join(worktree.path, path);
  return { worktree, at, read: (path) => readFileSync(at(path), 'utf8') };
}

describe('a worktree', () => {
  test('drops what the last use left, and keeps what is ignored', async () => {
    const sha = await commit({ 'a.txt': 'one\n', '.gitignore': 'cache\n' });
    const { worktree, at, read } = await checkedOut('drops', sha);
    for (const name of ['a.txt', 'junk', 'cache']) writeFileSync(at(name), 'left\n');
    await worktree.tree();
    await worktree.checkOut(sha);
    expect([read('a.txt'), existsSync(at('junk')), read('cache')]).toEqual(['one\n', false, 'left\n']);
  });

  test('keeps no ignored repository in a place where a later commit has a submodule', async () => {
    const { git } = place.clone;
    const first = await commit({ '.gitignore': 'vendor\n' });
    const { worktree, at } = await checkedOut('submodule', first);
    mkdirSync(at('vendor/.git'), { recursive: true });
    const tree = await git.text(['mktree'], { input: `160000 commit ${first}\tvendor\n` });
    await worktree.checkOut(await scratchCommit(git, tree, first));
    expect([existsSync(at('vendor')), existsSync(at('vendor/.git'))]).toEqual([true, false]);
  });

  test('gives a patch that changes binary files and symlinks, and leaves their neighbours whole', async () => {
    const { git } = place.clone;
    const head = await commit({ 'a.txt': 'one\n' });
    const { worktree, at } = await checkedOut('links', head);
    const bytes = (last) => Buffer.from([0, 255, 13, 10, last]);
    for (const name of ['changed', 'kept']) {
      writeFileSync(at(`${name} ü.bin`), bytes(1));
      symlinkSync('a.txt', at(name));
    }
    const before = await worktree.tree();
    writeFileSync(at('changed ü.bin'), bytes(2));
    rmSync(at('changed'));
    symlinkSync('../nowhere', at('changed'));
    const after = await worktree.tree();

    const patch = await patchBetween(git, before, after, await changedFiles(git, before, after));
    const replayed = await scratchCommit(git, await applyPatch(git, before, patch), head);
    const fresh = await checkedOut('replayed', replayed);
    const found = (name) => [readFileSync(fresh.at(`${name} ü.bin`)), readlinkSync(fresh.at(name))];
    expect([found('changed'), found('kept')]).toEqual([
      [bytes(2), '../nowhere'],
      [bytes(1), 'a.txt'],
    ]);
  });

  test.each([
    ['a lock that a killed git left', (admin) => writeFileSync(join(admin, 'index.lock'), '')],
    ['its lost files', (_admin, path) => rmSync(path, { recursive: true })],
    ['its lost record in the clone', (admin) => rmSync(admin, { recursive: true })],
  ])('recovers from %s', async (_name, damage) => {
    const first = await commit({ 'a.txt': 'one\n' });
    const { worktree, read } = await checkedOut('recovers', first);
    damage(join(place.clone.git.place.gitDir, 'worktrees', 'recovers'), worktree.path);
    await worktree.checkOut(await commit({ 'a.txt': 'two\n' }, first));
    expect(read('a.txt')).toBe('two\n');
  });

  test('is set up again only for a new lockfile, and never commits what that installs', async () => {
    const first = await commit({ 'package-lock.json': '1\n', 'a.txt': 'one\n' });
    const edited = await commit({ 'a.txt': 'two\n' }, first);
    const relocked = await commit({ 'package-lock.json': '2\n' }, edited);
    const { worktree, at, read } = await checkedOut('installs', first);
    const install = jest.fn(async () => {
      mkdirSync(at('my [deps]'), { recursive: true });
      for (const name of ['my [deps]/lib', 'package-lock.json']) writeFileSync(at(name), 'installed\n');
    });

    const installs = [];
    for (const sha of [first, edited, relocked]) {
      await worktree.checkOut(sha);
      await worktree.setUpOnce(sha, ['install'], install);
      installs.push(install.mock.calls.length);
      expect(read('my [deps]/lib')).toBe('installed\n');
      expect(await changedFiles(place.clone.git, sha, await worktree.tree())).toEqual([]);
    }
    expect(installs).toEqual([1, 1, 2]);
  });

  test('merges to the same tree each time, conflict markers included', async () => {
    const base = await commit({ 'ü.txt': 'old\n' });
    const ours = await commit({ 'ü.txt': 'ours\n' }, base);
    const theirs = await commit({ 'ü.txt': 'theirs\n', 'b.txt': 'new\n' }, base);
    const { worktree } = await checkedOut('merges', ours);
    const merged = await worktree.merge(ours, theirs);

    expect(merged.conflicts).toMatchObject([{ path: 'ü.txt' }]);
    expect(String(await place.clone.readAt(merged.tree, 'ü.txt'))).toMatch(/^<{7} .*\nours\n={7}\ntheirs\n/);
    expect(await worktree.merge(ours, theirs)).toEqual(merged);
  });
});

describe('a clone', () => {
  test('pushes only onto the head that it was told of', async () => {
    const { origin, clone } = place;
    const older = await commit({ 'a.txt': 'one\n' });
    const head = await commit({ 'a.txt': 'two\n' }, older);
    const fix = await commit({ 'a.txt': 'three\n' }, head);
    const outcomes = [];
    for (const tip of [null, older, head]) {
      origin.setRef('refs/heads/topic', tip);
      outcomes.push([await clone.push('topic', head, fix), origin.branches().get('topic')]);
    }
    expect(outcomes).toEqual([
      [false, undefined],
      [false, older],
      [true, fix],
    ]);
  });

  test('tells a commit that is gone from a name that is none', async () => {
    const sha = await commit({ 'a.txt': 'here\n' });
    expect(await place.clone.fetchIfThere([sha, 'f'.repeat(40)])).toEqual([sha]);
    await expect(place.clone.fetch('--all')).rejects.toThrow('which it is not');
  });
});
