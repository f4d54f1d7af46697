import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { gitEnvironment } from '../../src/fake-github/model/git.js';
import { useStandIns } from './harness.js';

const start = useStandIns();

async function startWithClone() {
  const world = await start();
  const { directory, github, repo } = world;
  const pull = world.open();
  const cwd = join(directory, 'clone');
  const env = {
    ...gitEnvironment({ 'user.name': 'Marta', 'user.email': 'marta@example.com' }),
    GIT_TERMINAL_PROMPT: '0',
  };
  const git = (...args) => execa('git', args, { cwd, env, extendEnv: false, reject: false });
  const remote = (token = github.token, of = repo) => of.cloneUrl.replace('//', `//x-access-token:${token}@`);
  async function commit(path) {
    await mkdir(dirname(join(cwd, path)), { recursive: true });
    await writeFile(join(cwd, path), 'new\n');
    await git('add', '.');
    await git('commit', '-m', 'Add a file');
    return (await git('rev-parse', 'HEAD')).stdout;
  }
  await mkdir(cwd);
  await git('clone', '--branch', pull.branch, remote(), '.');
  return { ...world, pull, git, remote, commit };
}

test('a push over HTTP moves the pull request and is logged as one write', async () => {
  const { github, pull, git, commit } = await startWithClone();
  const heads = [];
  github.events.on('head', (event) => heads.push(event.pull.head));
  const sha = await commit('new.txt');
  await git('push');
  expect([heads, pull.read('new.txt')]).toEqual([[sha], 'new\n']);
  expect((await git('ls-remote', 'origin', 'refs/pull/1/head')).stdout).toContain(sha);
  expect(github.writes).toMatchObject([{ operation: 'git push', login: 'marta' }]);
});

test('a push is refused for the token, the role, the rules or a workflow file', async () => {
  const { github, repo, pull, git, remote, commit } = await startWithClone();
  const before = new Map(repo.branches);
  await commit('.github/workflows/ci.yml');
  const refusal = async (token, refspec = 'HEAD') => (await git('push', remote(token), refspec)).stderr;
  expect(await refusal('wrong')).toContain('Authentication failed');
  expect(await refusal(github.issueToken('stranger'))).toContain('not found');
  expect(await refusal(github.issueToken('visitor'))).toContain('denied to visitor');
  expect(await refusal(github.issueToken('marta', { without: ['workflows:write'] }))).toContain(
    'create or update workflow `.github/workflows/ci.yml` without `workflow` scope',
  );
  repo.protect({ approvals: 1 });
  expect(await refusal(github.token, 'HEAD:main')).toContain('must be made through a pull request');
  repo.protect({ branch: pull.branch });
  expect(await refusal(github.token, `+origin/main:${pull.branch}`)).toContain('Cannot force-push');
  expect(repo.branches).toEqual(before);
});

test("a maintainer pushes to a fork's branch only where its author allows it", async () => {
  const { github, repo, git, remote, commit } = await startWithClone();
  const pull = repo.openPull({ fork: true, author: 'visitor' });
  await git('fetch', 'origin', pull.head);
  await git('switch', '--detach', pull.head);
  const sha = await commit('fix.txt');
  const push = async () =>
    (await git('push', remote(github.token, pull.headRepo), `HEAD:${pull.branch}`)).exitCode;
  pull.maintainerCanModify = false;
  expect(await push()).not.toBe(0);
  pull.maintainerCanModify = true;
  expect([await push(), pull.head]).toEqual([0, sha]);
});

test('a scripted force push replaces the last commit', async () => {
  const { open } = await start();
  const pull = open();
  pull.push({
    files: { 'src/stock.txt': null, 'näme with space.txt': 'x\n' },
    message: 'Rewritten',
    force: true,
  });
  expect(pull.commits.map(({ message }) => message)).toEqual(['Rewritten']);
  expect(pull.files()).toMatchObject([{ path: 'näme with space.txt', status: 'added', additions: 1 }]);
});
