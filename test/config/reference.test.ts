import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { resolveReference } from '../../src/config/reference.js';

const repo = { host: 'github.com', owner: 'acme', repo: 'shop.js' };
const pull = { ...repo, number: 12 };
const ORIGIN = 'https://github.com/acme/shop.js.git';

let cwd;
let env;
beforeEach(() => {
  cwd = mkdtempSync(join(tmpdir(), 'togreen-reference-'));
  env = { PATH: `${cwd}:${process.env.PATH}`, HOME: cwd, GIT_CEILING_DIRECTORIES: tmpdir() };
  // Stands in for `ssh -G`, which would read the real user's config.
  writeFileSync(join(cwd, 'ssh'), '#!/bin/sh\n[ "$3" = work ] && echo "hostname github.com"', {
    mode: 0o755,
  });
});
afterEach(() => rmSync(cwd, { recursive: true }));

const resolve = (text?, more = {}) => resolveReference(text, { cwd, env: { ...env, ...more } });
const git = (...args) => execFileSync('git', args, { cwd, env, stdio: 'ignore' });

function clone(remotes) {
  git('init', '--initial-branch=fix/cart');
  git('-c', 'user.name=a', '-c', 'user.email=a@b.test', 'commit', '--allow-empty', '-m', 'a');
  for (const [name, url] of Object.entries(remotes)) git('remote', 'add', name, url);
}

function track(remote, ref) {
  git('config', 'branch.fix/cart.remote', remote);
  git('config', 'branch.fix/cart.merge', ref);
}

describe('a full reference', () => {
  test.each([
    'https://github.com/acme/shop.js/pull/12',
    'https://www.GitHub.com/acme/shop.js/pull/12/',
    'https://github.com/acme/shop.js/pull/12/files?w=1#diff-1',
    'https://github.com/acme/shop.js/pull/12#discussion_r9',
    'github.com/acme/shop.js/pull/12',
    ' acme/shop.js#12\n',
  ])('%j', async (text) => {
    expect(await resolve(text)).toEqual({ pull });
  });

  test.each([
    ['', 'is not a pull request'],
    ['acme/shop.js', 'is not a pull request'],
    ['https://github.com/acme/shop.js/issues/12', 'is not a pull request'],
    ['https://github.com/acme/shop.js/pull/12x', 'is not a pull request'],
    ['acme/shop.js#0', 'not the number'],
    ['acme/shop.js#99999999999', 'not the number'],
    ['../shop#1', 'not the name'],
    ['acme/..#1', 'not the name'],
    ['https://github.com/acme/a%2Fb/pull/1', 'not the name'],
    [
      'https://git.test/acme/shop.js/pull/12',
      'is on git.test, but togreen talks to github.com. Set GITHUB_API_URL',
    ],
    ['12', 'not in a git clone'],
    [undefined, 'not in a git clone'],
  ])('refuses %j', async (text, message) => {
    await expect(resolve(text)).rejects.toThrow(message);
  });

  test('an API on loopback answers for any host', async () => {
    expect(
      await resolve('https://github.com/acme/shop.js/pull/12', { GITHUB_API_URL: 'http://127.0.0.1:81' }),
    ).toEqual({
      pull: { ...pull, host: '127.0.0.1:81' },
    });
  });
});

describe('a number in a clone', () => {
  test.each([
    ORIGIN,
    'https://me:secret@github.com/acme/shop.js/',
    'git@github.com:acme/shop.js.git',
    'ssh://git@ssh.github.com:443/acme/shop.js.git',
    'work:acme/shop.js',
  ])('with the remote %s', async (origin) => {
    clone({ origin });
    expect(await resolve('#12')).toEqual({ pull });
  });

  test('prefers upstream to origin, and the default of gh to both', async () => {
    clone({ origin: 'git@github.com:me/shop.js.git', upstream: ORIGIN });
    expect(await resolve('12')).toEqual({ pull });
    git('config', 'remote.origin.gh-resolved', 'base');
    expect(await resolve('12')).toEqual({ pull: { ...pull, owner: 'me' } });
  });

  test('passes over remotes on other hosts', async () => {
    clone({ origin: 'git@git.test:a/b.git', hub: ORIGIN });
    expect(await resolve('12')).toEqual({ pull });
  });

  test.each([
    ['git@git.test:a/b.git', 'The remote "origin" is on git.test'],
    ['/srv/git/shop.git', 'no remote on github.com'],
  ])('refuses the only remote %s', async (origin, message) => {
    clone({ origin });
    await expect(resolve('12')).rejects.toThrow(message);
  });
});

describe('no reference', () => {
  beforeEach(() => clone({ origin: ORIGIN, other: 'git@github.com:me/shop.js.git' }));

  test('means the current branch', async () => {
    expect(await resolve()).toEqual({ repo, branch: 'fix/cart' });
  });

  test("follows the branch's upstream", async () => {
    track('other', 'refs/heads/cart');
    expect(await resolve()).toEqual({ repo: { ...repo, owner: 'me' }, branch: 'cart' });
  });

  test('does not take the default branch for an upstream', async () => {
    track('origin', 'refs/heads/main');
    expect(await resolve()).toEqual({ repo, branch: 'fix/cart' });
  });

  test('does not take a stacked branch for its parent', async () => {
    track('origin', 'refs/heads/parent');
    git('update-ref', 'refs/remotes/origin/fix/cart', 'HEAD');
    expect(await resolve()).toEqual({ repo, branch: 'fix/cart' });
  });

  test('knows a checked-out pull request ref', async () => {
    track('origin', 'refs/pull/12/head');
    expect(await resolve()).toEqual({ pull });
  });

  test('is refused on a detached head', async () => {
    git('switch', '--detach');
    await expect(resolve()).rejects.toThrow('HEAD is detached');
  });
});
