import { expect, test } from '@jest/globals';
import { useStandIns } from './harness.js';

const start = useStandIns();

test('each rule blocks the merge until it is met', async () => {
  const { github, repo, open, rest } = await start();
  repo.protect({ requiredChecks: ['test'], mustBeUpToDate: true });
  repo.protect({ via: 'classic', approvals: 1, dismissStaleReviews: true, resolvedThreads: true });
  const pull = open();
  const merge = async () => (await rest('PUT R/pulls/1/merge', { sha: pull.head })).json.message;
  pull.review({
    login: 'ines',
    state: 'APPROVED',
    comments: [{ path: 'src/stock.txt', line: 1, body: 'Nit' }],
  });
  repo.push({ files: { 'other.txt': 'x' } });
  expect(await merge()).toMatch(/"test" is expected[^]*not up to date[^]*conversation must be resolved/);
  await new Promise((resolve) => {
    github.events.once('head', resolve);
    void rest('PUT R/pulls/1/update-branch');
  });
  pull.checkRun({ name: 'test', conclusion: 'skipped' });
  pull.threads[0].resolve();
  pull.review({ login: 'visitor', state: 'APPROVED' });
  expect(await merge()).toMatch(/^Repository rule violations found\s+At least 1 approving review [^\n]+\s+$/);
  pull.review({ login: 'ines', state: 'APPROVED' });
  expect((await rest('PUT R/pulls/1/merge', { sha: repo.sha() })).status).toBe(409);
  expect(await merge()).toBe('Pull Request successfully merged');
});

test.each([
  ['merge', 'Merge pull request #1 from fernworks/change-1', 5],
  ['squash', 'Change 1 (#1)', 3],
  ['rebase', 'Second', 4],
])('the %s method makes real commits', async (method, subject, commits) => {
  const { repo, open, rest } = await start();
  open().push({ files: { 'src/stock.txt': 'last\n' }, message: 'Second' });
  repo.push({ files: { 'other.txt': 'kept' } });
  await rest('PUT R/pulls/1/merge', { merge_method: method });
  expect([repo.log()[0].message.split('\n')[0], repo.log().length]).toEqual([subject, commits]);
  expect([repo.read('src/stock.txt'), repo.read('other.txt')]).toEqual(['last\n', 'kept']);
});

test('a push cancels a background merge, and a server can lack the endpoint', async () => {
  const { github, open, rest } = await start();
  const pull = open();
  github.intercept('merge-async', () => pull.push({ files: { 'late.txt': 'x' } }), { when: 'after' });
  const { json } = await rest('PUT R/pulls/1/merge-async');
  await github.idle();
  expect((await rest(`GET R/pulls/1/merge-async/${json.details.uuid}`)).json.status).toBe('failed');
  github.quirks.backgroundMs = 600_000;
  const [first, second] = [await rest('PUT R/pulls/1/merge-async'), await rest('PUT R/pulls/1/merge-async')];
  expect([first.status, second.status, second.json]).toEqual([202, 409, first.json]);
  github.quirks.hasMergeAsync = false;
  expect((await rest('PUT R/pulls/1/merge-async')).status).toBe(404);
});

test('a merge queue takes the place of a direct merge, and can eject', async () => {
  const { github, repo, open, rest, readPull } = await start();
  repo.protect({ mergeQueue: true });
  const pull = open();
  expect((await rest('PUT R/pulls/1/merge')).text).toContain('through the merge queue');
  await rest('PUT R/pulls/1/merge-async');
  await github.idle();
  expect(await readPull('state mergeQueueEntry { state }')).toEqual({
    state: 'OPEN',
    mergeQueueEntry: { state: 'AWAITING_CHECKS' },
  });
  pull.eject();
  const removals =
    'timelineItems(last: 1, itemTypes: REMOVED_FROM_MERGE_QUEUE_EVENT) { nodes { ... on RemovedFromMergeQueueEvent { reason } } }';
  expect(await readPull(`isInMergeQueue ${removals}`)).toEqual({
    isInMergeQueue: false,
    timelineItems: { nodes: [{ reason: 'failed_checks' }] },
  });
});

test('auto-merge waits for required checks only', async () => {
  const { repo, open } = await start();
  repo.protect({ requiredChecks: ['test'] });
  const pull = open();
  pull.enableAutoMerge();
  pull.checkRun({ name: 'lint', conclusion: 'failure' });
  expect(pull.state).toBe('open');
  pull.checkRun({ name: 'test', conclusion: 'success' });
  expect(pull.state).toBe('merged');
});

test.each([
  [false, { state: 'closed', base: 'change-1' }],
  [true, { state: 'open', base: 'main' }],
])('with deleteBranchOnMerge %s, deleting a merged branch leaves its child %j', async (deletes, expected) => {
  const { repo, open, rest } = await start();
  repo.deleteBranchOnMerge = deletes;
  const parent = open();
  const child = repo.openPull({ base: parent.branch });
  parent.merge();
  await rest(`DELETE R/git/refs/heads/${parent.branch}`);
  expect({ state: child.state, base: child.base }).toEqual(expected);
});

test('merging a member of a native stack merges those below it and rebases those above', async () => {
  const { github, repo, open, rest } = await start();
  const pulls = [
    open(),
    open({ base: 'change-1', files: { 'src/stock.txt': 'second\n' } }),
    repo.openPull({ base: 'change-2' }),
  ];
  repo.stack(...pulls);
  expect((await rest('PUT R/pulls/2/merge')).status).toBe(405);
  await rest('PUT R/pulls/2/merge-async', { merge_method: 'squash' });
  await github.idle();
  expect(pulls.map(({ state }) => state)).toEqual(['merged', 'merged', 'open']);
  expect(pulls[2].commits.map(({ parents }) => parents)).toEqual([[repo.sha()]]);
});
