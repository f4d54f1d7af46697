import { describe, expect, test } from '@jest/globals';
import { deleteBranch, updateBranch } from '../../src/github/branches.js';
import { readFacts } from '../../src/github/facts.js';
import { findStack } from '../../src/github/find-stack.js';
import { followMerge, mergePull } from '../../src/github/merge.js';
import { eventually } from '../support/waiting.js';
import { useStandIn } from './stand-in.js';

const standIn = useStandIn();
const squash = (ctx, sha) => mergePull(ctx, { sha, method: 'squash' });

describe.each([
  ['in the background', true],
  ['through the older endpoints', false],
])('merging %s', (_, hasMergeAsync) => {
  function open() {
    const opened = standIn.open();
    opened.pull.world.quirks.hasMergeAsync = hasMergeAsync;
    return opened;
  }

  test('merges the named head with the named method', async () => {
    const { ctx, repo, pull } = open();
    expect(await squash(ctx, pull.head)).toEqual({ kind: 'merged', sha: repo.sha() });
    expect(pull.merged?.method).toBe('squash');
  });

  test('merges once although the answer is lost', async () => {
    const { ctx, repo, pull } = open();
    standIn.loseAnswer(hasMergeAsync ? /merge-async$/ : /merge$/);
    await expect(squash(ctx, pull.head)).rejects.toThrow(/Cannot reach/);
    expect(await squash(ctx, pull.head)).toEqual({ kind: 'merged', sha: repo.sha() });
    expect(repo.log()).toHaveLength(2);
  });

  test('does not merge a head that is pushed at the last moment', async () => {
    const { ctx, pull } = open();
    standIn.before(/merge-async/, () => pull.push({ files: { 'b.txt': 'b' } }));
    expect(await squash(ctx, pull.head)).toMatchObject({ kind: 'refused', passing: true });
    expect(pull.state).toBe('open');
  });

  test('does not bypass a rule, even for an admin who could', async () => {
    const { as, repo, pull } = open();
    repo.protect({ approvals: 1, adminsBypass: true });
    expect(await squash(as('fernworks'), pull.head)).toMatchObject({ kind: 'refused', passing: false });
    expect(pull.state).toBe('open');
  });

  test('is refused without the permission', async () => {
    const { as, pull } = open();
    const result = await squash(as('marta', ['contents:write']), pull.head);
    expect(result).toEqual({
      kind: 'refused',
      reason: expect.stringMatching(/not accessible/),
      passing: false,
    });
  });

  test('joins a merge queue once, and the facts follow it out again', async () => {
    const { ctx, repo, pull } = open();
    const read = () => readFacts(ctx, { wantsAnnotations: () => false, gitEmail: null });
    repo.protect({ mergeQueue: true });
    expect(await squash(ctx, pull.head)).toEqual({ kind: 'enqueued' });
    expect(await squash(ctx, pull.head)).toEqual({ kind: 'enqueued' });
    expect(await read()).toMatchObject({
      pull: { queueState: 'AWAITING_CHECKS' },
      rules: { mergeQueue: true },
    });
    pull.eject('failed_checks');
    expect((await read()).pull).toMatchObject({ queueState: null, dequeued: { reason: 'failed_checks' } });
  });
});

test('a slow merge is pending, and is not taken for the merge of a later head', async () => {
  const { ctx, pull } = standIn.open();
  pull.world.quirks.backgroundMs = 600_000;
  const pending = await squash(ctx, pull.head);
  expect(pending).toEqual({ kind: 'pending', uuid: pull.mergeRequests[0].uuid });
  expect(await squash(ctx, pull.head)).toEqual(pending);
  const later = pull.push({ files: { 'b.txt': 'b' } });
  expect(await squash(ctx, later)).toMatchObject({
    reason: expect.stringMatching(/another commit/),
    passing: true,
  });
  expect(pull.mergeRequests).toHaveLength(1);
});

test('a merge that fails later is followed to its reason, although its first poll fails', async () => {
  const { ctx, repo, pull } = standIn.open();
  pull.world.quirks.backgroundMs = 200;
  repo.mergeMethods = ['merge'];
  standIn.server.fail(/merge-async\/./);
  const { uuid } = await squash(ctx, pull.head);
  await eventually(() => pull.mergeRequests[0].status === 'failed');
  const reason = 'Squash merges are not allowed on this repository.';
  expect(await followMerge(ctx, uuid)).toEqual({ kind: 'refused', reason, passing: false });
  expect(await followMerge(ctx, 'forgotten')).toMatchObject({ kind: 'refused', passing: true });
  expect(pull.mergeRequests).toHaveLength(1);
});

test('a member of a native stack is not merged over a closed one', async () => {
  const { ctx, repo, pull } = standIn.open();
  const upper = repo.openPull({ base: pull.branch });
  repo.stack(pull, upper);
  pull.close();
  const result = await squash({ ...ctx, ref: { ...ctx.ref, number: upper.number } }, upper.head);
  expect(result).toMatchObject({ kind: 'refused', reason: expect.stringContaining('#1') });
});

test('a member of a native stack is merged only once nothing below it is open', async () => {
  const { ctx, repo, pull } = standIn.open();
  const upper = repo.openPull({ base: pull.branch });
  repo.stack(pull, upper);
  const mergeUpper = () => squash({ ...ctx, ref: { ...ctx.ref, number: upper.number } }, upper.head);
  const reason = 'merging it would also merge #1 below it in its stack';
  expect(await mergeUpper()).toEqual({ kind: 'refused', reason, passing: false });
  expect(await squash(ctx, pull.head)).toMatchObject({ kind: 'merged' });
  expect(await mergeUpper()).toMatchObject({ kind: 'merged' });
});

describe('updating a branch', () => {
  test('merges the base in once although the answer is lost', async () => {
    const { ctx, repo, pull } = standIn.open();
    const [head, base] = [pull.head, repo.push({ files: { 'c.txt': 'c' } })];
    standIn.loseAnswer(/update-branch/);
    await expect(updateBranch(ctx, head)).rejects.toThrow(/Cannot reach/);
    expect(await updateBranch(ctx, head)).toEqual({});
    expect(repo.git.commit(pull.head).parents).toEqual([head, base]);
    expect(await updateBranch(ctx, pull.head)).toEqual({});
  });

  test('is refused over a conflict', async () => {
    const { ctx, repo, pull } = standIn.open();
    repo.push({ files: { 'a.txt': 'other\n' } });
    expect(await updateBranch(ctx, pull.head)).toEqual({ refused: expect.stringContaining('conflict') });
  });
});

describe('deleting a branch', () => {
  function merged() {
    const opened = standIn.open();
    const { repo, pull } = opened;
    const child = repo.openPull({ base: pull.branch });
    pull.merge();
    return { ...opened, child, deletion: { branch: pull.branch, base: 'main', expectedTip: pull.head } };
  }

  test('retargets the pull requests on it first, and can be repeated', async () => {
    const { ctx, pull, child, deletion } = merged();
    expect(await deleteBranch(ctx, deletion)).toEqual({ deleted: true });
    expect(await deleteBranch(ctx, deletion)).toEqual({ deleted: true });
    expect(pull.branchTip).toBeUndefined();
    expect([child.state, child.base]).toEqual(['open', 'main']);
  });

  test('stops if one of them cannot be retargeted', async () => {
    const { as, child, deletion } = merged();
    const result = await deleteBranch(as('marta', ['pull_requests:write']), deletion);
    expect(result).toEqual({ deleted: false, reason: expect.stringContaining('cannot be retargeted') });
    expect(child.state).toBe('open');
  });

  test('leaves a branch that moves on meanwhile', async () => {
    const { ctx, pull, deletion } = merged();
    standIn.before(/pulls\/2$/, () => pull.push({ files: { 'b.txt': 'b' } }));
    expect(await deleteBranch(ctx, deletion)).toMatchObject({ deleted: false });
    expect(pull.branchTip).toBeDefined();
  });

  test('leaves the default branch, and one with an open pull request', async () => {
    const { ctx, repo, pull } = standIn.open();
    const reasonFor = async (branch) =>
      (await deleteBranch(ctx, { branch, base: 'main', expectedTip: repo.sha(branch) })).reason;
    expect(await reasonFor('main')).toBe('main is the default branch');
    expect(await reasonFor(pull.branch)).toMatch(/#1 is still open/);
  });
});

describe('a long-lived branch', () => {
  const change = (repo, branch) => repo.push({ branch, files: { 'notes.txt': `${repo.pushes.length}` } });

  /** A release from the branch, with one pull request that targets it. */
  function release(branch, prepare, author?) {
    const { ctx, repo } = standIn.open({ collaborators: { ines: 'write' } });
    change(repo, branch);
    prepare(repo);
    const pull = repo.openPull({ branch });
    const child = repo.openPull({ base: branch, author });
    const at = ({ number }) => ({ ...ctx, ref: { ...ctx.ref, number } });
    const land = () => {
      pull.merge();
      return deleteBranch(at(pull), { branch, base: 'main', expectedTip: pull.head });
    };
    return { pull, child, at, land };
  }

  const EVIDENCE = [
    ['develop', 'named like', () => undefined],
    ['release/2.x', 'named like', () => undefined],
    ['orchard', 'is protected', (repo) => repo.protect({ branch: 'orchard', via: 'classic' })],
    ['orchard', 'is protected', (repo) => repo.protect({ branch: 'orchard', approvals: 1 })],
    [
      'orchard',
      'collects other pull requests, such as #2',
      (repo) => repo.openPull({ base: 'orchard' }).merge(),
    ],
    [
      'orchard',
      'lived on after #2',
      (repo) => {
        repo.openPull({ branch: 'orchard' }).merge();
        change(repo, 'orchard');
      },
    ],
  ] as const;

  test.each(EVIDENCE)('%s is no part of a stack, and is kept: "%s"', async (branch, reason, prepare) => {
    const { pull, child, at, land } = release(branch, prepare);
    const stackOf = async (member) => (await findStack(at(member), 'main')).pulls.map(({ number }) => number);
    expect([await stackOf(pull), await stackOf(child)]).toEqual([[pull.number], [child.number]]);
    expect(await land()).toEqual({ deleted: false, reason: expect.stringContaining(reason) });
    expect(standIn.server.writes).toEqual([]);
    expect(await stackOf(child)).toEqual([child.number]);
  });

  test("may show only in someone else's pull request", async () => {
    const { land } = release('orchard', () => undefined, 'ines');
    expect(await land()).toEqual({ deleted: false, reason: '#3 by ines targets orchard' });
    expect(standIn.server.writes).toEqual([]);
  });

  test('is not one whose name was used before', async () => {
    const { child, land } = release('patch-1', (repo) => {
      repo.openPull({ branch: 'patch-1' }).merge();
      repo.setBranch('patch-1', null);
      standIn.server.advanceClock(5000);
      change(repo, 'patch-1');
    });
    expect(await land()).toEqual({ deleted: true });
    expect(child.base).toBe('main');
  });
});
