import { describe, expect, test } from '@jest/globals';
import { postComment } from '../../src/github/comments.js';
import { readFacts } from '../../src/github/facts.js';
import { submitReview } from '../../src/github/gate-review.js';
import { fileIssue } from '../../src/github/issues.js';
import { rerunWorkflow } from '../../src/github/rerun.js';
import { requestBotReview, requestPeople } from '../../src/github/review-requests.js';
import { setStatus } from '../../src/github/statuses.js';
import { replyToThread, resolveThread } from '../../src/github/threads.js';
import { COPILOT, useStandIn } from './stand-in.js';

const standIn = useStandIn();
const BODY = 'Done <!-- marker -->';
const isSame = (body) => body.includes('<!-- marker -->');

describe('a comment', () => {
  test('is posted once although its answer is lost, on however late a page', async () => {
    const { ctx, pull } = standIn.open();
    for (let i = 0; i < 120; i++) pull.comment({ body: `c${i}` });
    const { url } = await standIn.afterLostAnswer(() => postComment(ctx, BODY, isSame));
    expect(pull.comments.slice(120)).toMatchObject([{ url, body: BODY }]);
  });

  test("is not mistaken for someone else's copy", async () => {
    const { ctx, pull } = standIn.open();
    pull.comment({ login: 'stranger', body: BODY });
    expect(await postComment(ctx, BODY, isSame)).toEqual({ url: pull.comments[1].url });
  });

  test('names a missing permission', async () => {
    const { as } = standIn.open();
    const posting = postComment(as('marta', ['pull_requests:write', 'issues:write']), BODY, isSame);
    await expect(posting).rejects.toThrow(/may not post a comment/);
  });
});

test("the gate's review is posted once, and the first copy stands", async () => {
  const { ctx, pull } = standIn.open();
  const submit = (body) => submitReview(ctx, { sha: pull.head, body, event: 'COMMENT' }, isSame);
  expect(await submit(BODY)).toBe(BODY);
  expect(await submit(`Otherwise. ${BODY}`)).toBe(BODY);
  expect(pull.reviews).toHaveLength(1);
});

describe('a thread', () => {
  async function withThread() {
    const opened = standIn.open();
    opened.pull.review({ login: COPILOT, comments: [{ path: 'a.txt', line: 1, body: BODY }] });
    const { threads } = await readFacts(opened.ctx, { wantsAnnotations: () => false, gitEmail: null });
    return { ...opened, thread: opened.pull.threads[0], id: threads[0].id };
  }

  test('gets one reply although the answer is lost, on however late a page', async () => {
    const { ctx, pull, thread, id } = await withThread();
    for (let i = 0; i < 100; i++) pull.reply(thread, { body: `r${i}` });
    const reply = await standIn.afterLostAnswer(() => replyToThread(ctx, id, BODY, isSame));
    expect(thread.comments.slice(101)).toMatchObject([{ ...reply, body: BODY }]);
  });

  test.each(['before', 'during'])(
    'gets no reply when a draft review is started %s the call',
    async (when) => {
      const { ctx, pull, thread, id } = await withThread();
      const startDraft = () => pull.review({ state: 'PENDING' });
      if (when === 'before') startDraft();
      else standIn.before(/replies/, startDraft);
      expect(await replyToThread(ctx, id, BODY, isSame)).toEqual({ blockedByDraft: true });
      expect(thread.comments).toHaveLength(1);
      expect(pull.reviews.at(-1)).toMatchObject({ state: 'PENDING', comments: [] });
    },
  );

  test('that was deleted is gone, but not one in a repository that the token has lost', async () => {
    const { ctx, as, pull, id } = await withThread();
    await expect(replyToThread(as('stranger'), id, BODY, isSame)).rejects.toThrow(/no access/);
    standIn.before(/replies/, () => pull.threads.pop());
    expect(await replyToThread(ctx, id, BODY, isSame)).toEqual({ gone: true });
    expect(await replyToThread(ctx, id, BODY, isSame)).toEqual({ gone: true });
    expect(await resolveThread(ctx, id)).toEqual({ resolved: false, reason: 'the thread was deleted' });
  });

  test('is resolved although the answer is lost', async () => {
    const { ctx, thread, id } = await withThread();
    expect(await standIn.afterLostAnswer(() => resolveThread(ctx, id))).toEqual({ resolved: true });
    expect(thread.isResolved).toBe(true);
  });

  test('is reported as open after a refusal or a silent failure', async () => {
    const { ctx, as, pull, id } = await withThread();
    const open = (pattern) => ({ resolved: false, reason: expect.stringMatching(pattern) });
    expect(await resolveThread(as('marta', ['contents:write']), id)).toEqual(open(/write access/));
    pull.world.quirks.ignoredResolves = 1;
    expect(await resolveThread(ctx, id)).toEqual(open(/left the thread open/));
    expect(await resolveThread(ctx, id)).toEqual({ resolved: true });
  });
});

describe('an issue', () => {
  const wanted = { title: 'Later', body: BODY, labels: ['tech debt', 'unknown'] };

  test('is filed once, with the labels that exist, although the answer is lost', async () => {
    const { ctx, repo } = standIn.open();
    repo.label('Tech debt');
    repo.openIssue({ author: 'stranger', body: BODY });
    repo.openPull({ body: BODY });
    const filed = await standIn.afterLostAnswer(() => fileIssue(ctx, wanted, isSame, Date.now()));
    expect(repo.issues.slice(1)).toMatchObject([{ ...filed, labels: ['Tech debt'] }]);
    repo.issues[1].close();
    expect(await fileIssue(ctx, wanted, isSame, 0)).toEqual(filed);
  });

  test('is found again by an App, without a filter on its creator', async () => {
    const { as, repo } = standIn.open({ collaborators: { 'togreen[bot]': 'write' } });
    repo.openIssue({ author: 'togreen', body: BODY });
    const ctx = as('togreen[bot]');
    const filed = await standIn.afterLostAnswer(() => fileIssue(ctx, wanted, isSame, 0));
    expect(repo.issues.slice(1)).toMatchObject([filed]);
    expect(standIn.server.requestsTo('creator=')).toEqual([]);
  });

  test('is refused where issues are switched off', async () => {
    const { ctx, repo } = standIn.open();
    repo.hasIssues = false;
    expect(await fileIssue(ctx, wanted, isSame, 0)).toEqual({ refused: expect.stringMatching(/disabled/) });
  });
});

describe('a review', () => {
  const requested = (pull) => [...pull.reviewRequests.keys()].map(({ login }) => login);

  test('is requested once, beside the other reviewers, although the answer is lost', async () => {
    const { ctx, pull } = standIn.open();
    pull.requestReview('imre');
    const request = () => requestBotReview(ctx, 'copilot-pull-request-reviewer');
    expect(await standIn.afterLostAnswer(request)).toEqual({ took: true });
    expect(requested(pull)).toEqual(['imre', COPILOT]);
  });

  test('that lands before the request is read back counts as requested', async () => {
    const { ctx, pull } = standIn.open();
    pull.world.events.once('reviewRequested', () => pull.review({ login: COPILOT }));
    expect(await requestBotReview(ctx, COPILOT)).toEqual({ took: true });
  });

  test('is not counted as requested on the strength of an earlier review', async () => {
    const { ctx, pull } = standIn.open();
    pull.review({ login: COPILOT });
    pull.requestReview = () => undefined;
    expect(await requestBotReview(ctx, COPILOT)).toMatchObject({
      took: false,
      reason: expect.stringContaining('does not list'),
    });
  });

  test('is requested of each person who can give one', async () => {
    const { ctx, pull } = standIn.open({ collaborators: { imre: 'write' } });
    expect(await requestPeople(ctx, ['stranger', 'imre'])).toEqual([
      { login: 'stranger', took: false, reason: expect.stringContaining('collaborator') },
      { login: 'imre', took: true },
    ]);
    expect(requested(pull)).toEqual(['imre']);
  });
});

describe('a workflow', () => {
  test.each(['failure', 'cancelled'] as const)('that ended in %s is rerun once', async (conclusion) => {
    const { ctx, pull } = standIn.open();
    const run = pull.workflowRun({ jobs: [{ name: 'test', conclusion }] });
    const rerun = () => rerunWorkflow(ctx, { id: run.id, attempt: 1 });
    expect(await standIn.afterLostAnswer(rerun)).toEqual({});
    run.latest[0].update({ conclusion });
    expect(await rerun()).toEqual({});
    expect(run.attempt).toBe(2);
  });

  test('is rerun only with the permission', async () => {
    const { ctx, as, pull } = standIn.open();
    const run = pull.workflowRun({ jobs: [{ name: 'test', conclusion: 'failure' }] });
    const refusal = await rerunWorkflow(as('marta', ['actions:write']), run);
    expect(refusal).toEqual({ refused: expect.stringContaining('not accessible') });
    expect(await rerunWorkflow(ctx, { id: run.id, attempt: 1 })).toEqual({});
    expect(run.attempt).toBe(2);
  });
});

test('a status is written only when it differs, and is cut to fit', async () => {
  const { ctx, repo, pull } = standIn.open();
  const status = { context: 'togreen', state: 'pending' as const, description: 'x'.repeat(200), url: null };
  await standIn.afterLostAnswer(() => setStatus(ctx, pull.head, status));
  await setStatus(ctx, pull.head, { ...status, state: 'success', description: 'Green 🎉', url: pull.url });
  expect(repo.statuses).toMatchObject([
    { state: 'pending', description: `${'x'.repeat(139)}…` },
    { state: 'success', description: 'Green', url: pull.url },
  ]);
});
