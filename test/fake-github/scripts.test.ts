import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { COPILOT, scriptBot, scriptCi, scriptCopilot } from '../../src/fake-github/index.js';
import { useStandIns } from './harness.js';

const start = useStandIns();

test('while Copilot works, only GraphQL shows the request and only REST the run', async () => {
  const { github, repo, open, rest, readPull } = await start();
  let finish;
  const started = new Promise((resolve) => {
    scriptCopilot(repo, { review: () => new Promise((answer) => resolve((finish = answer))) });
  });
  const pull = open();
  const reviewed = pull.head;
  await rest('POST R/pulls/1/requested_reviewers', { reviewers: [COPILOT] });
  await started;
  expect((await rest('GET R/pulls/1/requested_reviewers')).json.users).toEqual([]);
  expect(await readPull('reviewRequests { totalCount } statusCheckRollup { __typename }')).toEqual({
    reviewRequests: { totalCount: 1 },
    statusCheckRollup: null,
  });
  expect((await rest('GET R/actions/runs')).json.workflow_runs).toMatchObject([
    { event: 'dynamic', status: 'in_progress' },
  ]);
  pull.push({ files: { 'late.txt': 'x' } });
  finish([]);
  await github.idle();
  expect([pull.reviews.map(({ commit }) => commit), pull.reviewRequests.size]).toEqual([[reviewed], 0]);
});

test.each([
  ['A', '<summary>Comments suppressed due to low confidence (1)</summary>\n\n**src/stock.txt:4**'],
  ['B', '<summary>Suppressed comments (1)</summary>'],
  ['C', '### Suppressed comments (1)'],
  ['D', '<summary><strong>Previously missed (1)</strong></summary>'],
  ['E', '<summary><strong>1 previously missed issue</strong></summary>'],
])('Copilot keeps a hidden finding in the body in layout %s', async (layout, markup) => {
  const { github, repo, open } = await start();
  const findings = [
    { path: 'src/stock.txt', line: 2, body: 'Shown.', suggestion: '2' },
    { path: 'src/stock.txt', line: 4, body: 'Hidden.', hidden: true },
  ];
  scriptCopilot(repo, { layout, review: () => findings });
  const pull = open();
  pull.requestReview(COPILOT);
  await github.idle();
  expect(pull.reviews[0].body).toContain(markup);
  expect(pull.threads.map(({ comments }) => comments[0].body)).toEqual(['Shown.\n```suggestion\n2\n```']);
});

test('Copilot follows a ruleset, and can refuse or stay silent', async () => {
  const { github, repo, open } = await start();
  repo.protect({ copilotReviews: { onPush: true, drafts: false } });
  scriptCopilot(repo, { review: ({ count }) => (count === 1 ? 'quota' : 'silence') });
  const pull = open({ draft: true });
  pull.markReady();
  pull.push({ files: { 'more.txt': 'x' } });
  await github.idle();
  expect(pull.reviews).toMatchObject([{ body: expect.stringContaining('quota limit') }]);
  expect(repo.workflowRuns.map(({ conclusion }) => conclusion)).toEqual(['failure']);
});

test('CI runs its command on each head that has no conflict', async () => {
  const { github, repo, open } = await start();
  scriptCi(repo, { run: 'cat fixed.txt' });
  const pull = open();
  pull.push({ files: { 'fixed.txt': 'x' } });
  repo.push({ files: { 'src/stock.txt': 'conflict\n' } });
  pull.push({ files: { 'more.txt': 'x' } });
  await github.idle();
  expect(repo.workflowRuns.map(({ conclusion }) => conclusion)).toEqual(['failure', 'success']);
  expect(repo.workflowRuns[0].checkRuns[0].result.log).toMatch(
    /Z ##\[group]Run cat fixed.txt[^]+No such file.+\n\S+Z ##\[error]Process completed with exit code 1\./,
  );
});

test('a rerun is a new attempt of the same run', async () => {
  const { github, repo, open, rest } = await start();
  scriptCi(repo, { run: ({ attempt }) => attempt > 1 });
  open();
  await github.idle();
  const [run] = repo.workflowRuns;
  await rest(`POST R/actions/runs/${run.id}/rerun-failed-jobs`);
  await github.idle();
  expect([run.attempt, run.conclusion, run.checkRuns.length]).toEqual([2, 'success', 2]);
});

test('closing ends a running command and does not wait for a callback', async () => {
  const { directory, github, repo, open } = await start();
  const pidFile = join(directory, 'pid');
  scriptCi(repo, { run: `echo $$ > "${pidFile}.new"; mv "${pidFile}.new" "${pidFile}"; sleep 600` });
  scriptCi(repo, { workflow: 'Stuck', run: () => new Promise(() => undefined) });
  open();
  while (!existsSync(pidFile)) await sleep(10);
  await github.close();
  expect(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0)).toThrow('ESRCH');
});

test("a bot answers its trigger but not itself, and a script's error reaches the test", async () => {
  const { github, repo, open } = await start();
  const login = 'helper[bot]';
  scriptBot(repo, {
    login,
    trigger: '@helper',
    act: ({ pull }) => pull.comment({ login, body: '@helper is here' }),
  });
  scriptBot(repo, { login, trigger: 'break', act: () => Promise.reject(new Error('Broken script')) });
  const pull = open();
  pull.comment({ body: '@helper break' });
  await expect(github.idle()).rejects.toThrow('Broken script');
  expect(pull.comments.map(({ author }) => author.login)).toEqual(['marta', login]);
});

test('every corpus fixture loads, with its placeholders filled and old threads resolved', async () => {
  const { open } = await start();
  const corpus = new URL('../corpus/', import.meta.url);
  const paths = readdirSync(corpus, { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.json'),
  );
  expect(paths.length).toBeGreaterThan(0);
  const { branch } = open();
  for (const path of paths) {
    const fixture = JSON.parse(readFileSync(new URL(path, corpus), 'utf8'));
    const pull = open({ branch, files: undefined });
    pull.load(fixture);
    expect(pull.reviews).toHaveLength(fixture.reviews?.length ?? 0);
    expect([...pull.reviews, ...pull.comments].map(({ body }) => body).join()).not.toMatch(/\{\{(HEAD|OLD)/);
    for (const thread of pull.threads) expect(thread.isResolved).toBe(thread.originalCommit !== pull.head);
  }
});
