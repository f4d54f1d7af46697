import { expect, test } from '@jest/globals';
import { PassingError } from '../../src/core/errors.js';
import { readChecks } from '../../src/github/checks.js';
import { readChangedFiles, readDefaultBranchFile } from '../../src/github/files.js';
import { readWorkflows } from '../../src/github/workflows.js';
import { findPullOfBranch, readRepository, recentBotActors } from '../../src/github/repository.js';
import { COPILOT, useStandIn } from './stand-in.js';

const standIn = useStandIn();

test('reads the repository, and whether the token may push', async () => {
  const { ctx, as, repo } = standIn.open({ defaultBranch: 'trunk', collaborators: { rita: 'read' } });
  const expected = { cloneUrl: repo.cloneUrl, defaultBranch: 'trunk', isArchived: false };
  expect(await readRepository(ctx)).toEqual({ ...expected, canPush: true });
  expect(await readRepository(as('rita'))).toEqual({ ...expected, canPush: false });
});

test('reads the first file that the default branch has, in one request', async () => {
  const { ctx, pull } = standIn.open({ files: { 'dir/b.yml': '', 'c.yml': 'c', 'bin.yml': 'a\0b' } });
  pull.push({ files: { 'a.yml': 'from the branch' } });
  const file = await readDefaultBranchFile(ctx, ['a.yml', 'dir', 'dir/b.yml', 'c.yml']);
  expect(file).toEqual({ name: 'dir/b.yml', text: '' });
  expect(standIn.requests).toHaveLength(1);
  expect(await readDefaultBranchFile(ctx, ['a.yml'])).toBeNull();
  await expect(readDefaultBranchFile(ctx, ['bin.yml'])).rejects.toThrow(/bin.yml is binary/);
});

test('reads the workflow files of a commit, and takes no unknown commit for one without any', async () => {
  const { ctx, repo, pull } = standIn.open();
  const path = '.github/workflows/ci.yaml';
  const sha = pull.push({ files: { [path]: 'on: push', '.github/workflows/README.md': 'Notes' } });
  expect(await readWorkflows(ctx, sha)).toMatchObject([{ path, triggers: { push: {} } }]);
  expect(await readWorkflows(ctx, repo.sha())).toEqual([]);
  await expect(readWorkflows(ctx, 'f'.repeat(40))).rejects.toThrow(PassingError);
});

test('finds the open pull request of a branch, but not that of a fork', async () => {
  const { ctx, repo, pull } = standIn.open();
  const { number } = repo.openPull({ branch: 'feat/ä#1' });
  repo.openPull({ branch: 'forked', fork: true, author: 'imre' });
  pull.close();
  expect(await findPullOfBranch(ctx, 'feat/ä#1')).toBe(number);
  expect(await findPullOfBranch(ctx, 'forked')).toBeNull();
  expect(await findPullOfBranch(ctx, pull.branch)).toBeNull();
});

test('finds the bots of the last 30 days in one request', async () => {
  const { ctx, repo, pull } = standIn.open();
  pull.world.clockOffsetMs = -31 * 24 * 3_600_000;
  pull.comment({ login: 'retired[bot]', body: 'Hello' });
  pull.world.clockOffsetMs = 0;
  pull.comment({ login: 'coderabbitai', body: 'A person with the name of a bot' });
  for (const one of [pull, repo.openPull()]) one.review({ login: COPILOT });
  expect(await recentBotActors(ctx)).toEqual([{ login: 'copilot-pull-request-reviewer', isBot: true }]);
  expect(standIn.requests).toHaveLength(1);
});

test('lists changed files beyond one page, and both names of a renamed one', async () => {
  const { ctx, pull } = standIn.open({ files: { 'old.txt': 'Some text\n' } });
  const many = Object.fromEntries(Array.from({ length: 110 }, (_, i) => [`f${i}`, `${i}`]));
  pull.push({ files: { ...many, 'old.txt': null, 'new.txt': 'Some text\n' } });
  const expected = [...Object.keys(many), 'a.txt', 'new.txt', 'old.txt'];
  expect((await readChangedFiles(ctx)).sort()).toEqual(expected.sort());
});

test('reads the checks of any commit, replaced attempts included', async () => {
  const { ctx, repo } = standIn.open();
  repo.workflowRun('main', { jobs: [{ name: 'test', conclusion: 'failure' }] }).rerunFailedJobs();
  expect(await readChecks(ctx, repo.sha())).toMatchObject({
    checkRuns: [{ conclusion: 'failure' }, { status: 'queued' }],
    workflowRuns: [{ attempt: 2 }],
  });
});
