import { expect, test } from '@jest/globals';
import { DEFAULT_SETTINGS } from '../../src/core/settings.js';
import { readFacts } from '../../src/github/facts.js';
import { whyOf } from '../../src/queries/why.js';
import { useStandIn } from './stand-in.js';

const standIn = useStandIn();
const read = (ctx) => readFacts(ctx, { wantsAnnotations: () => false, gitEmail: null });

function openStack(options = {}) {
  const { ctx, repo, pull: lower } = standIn.open(options);
  const upper = repo.openPull({ base: lower.branch });
  repo.stack(lower, upper);
  return { repo, lower, upper, ctx: { ...ctx, ref: { ...ctx.ref, number: upper.number } } };
}

test.each(['ruleset', 'classic'])("a member follows the %s rules of the stack's base", async (via) => {
  const { ctx, repo, lower } = openStack();
  repo.protect({ via, requiredChecks: ['test'], approvals: 2 });
  repo.protect({ via, branch: lower.branch, requiredChecks: ['other'] });
  expect(await read(ctx)).toMatchObject({
    pull: { base: lower.branch, stack: { base: 'main', unmergedBelow: [1] } },
    rules: { requiredChecks: ['test'], approvals: 2 },
  });
  lower.merge();
  expect((await read(ctx)).pull.stack).toEqual({ base: 'main', unmergedBelow: [] });
});

test("why expects the workflows of the stack's base, and names what is below and the labels", async () => {
  const workflow = 'name: CI\non:\n  pull_request:\n    branches: [main]\njobs:\n  test: {}\n';
  const { ctx, upper } = openStack({ files: { '.github/workflows/ci.yml': workflow } });
  upper.addLabels('bug', 'do-not-merge/hold', 'needs-human');
  const { blockers } = await whyOf(ctx, await read(ctx), DEFAULT_SETTINGS);
  expect(blockers).toMatchObject([
    { kind: 'checks_pending', detail: expect.stringContaining('CI (expected') },
    { kind: 'blocking_label', detail: expect.stringMatching(/do-not-merge\/hold.*needs-human/) },
    { kind: 'unmerged_below', detail: expect.stringContaining('#1') },
  ]);
});

test('reading a member takes no more requests than reading any other pull request', async () => {
  await read(standIn.open().ctx);
  const usual = standIn.requests.map(({ charge }) => charge);
  standIn.server.clearRequests();
  await read(openStack().ctx);
  expect(standIn.requests.map(({ charge }) => charge)).toEqual(usual);
});

test('a server without stacks is asked for one only once', async () => {
  const { ctx } = standIn.open();
  standIn.server.quirks.hasStacks = false;
  await read(ctx);
  expect((await read(ctx)).pull.stack).toBeUndefined();
  expect(standIn.server.requestsTo(({ body }) => body?.query?.includes('stack {') ?? false)).toHaveLength(1);
});
