import { expect, test } from '@jest/globals';
import { COPILOT } from '../../src/fake-github/index.js';
import { STOCK, useStandIns } from './harness.js';

const start = useStandIns();
const at = (line, startLine?) => ({ path: 'src/stock.txt', line, startLine, body: 'Look' });

test('threads page by cursor, within the limits on page size', async () => {
  const { open, graphql, pullQuery, readPull } = await start();
  open().review({ comments: Array.from({ length: 101 }, () => at(1)) });
  const page = async (range) =>
    (await readPull(`reviewThreads(${range}) { nodes { id } pageInfo { hasNextPage endCursor } }`))
      .reviewThreads;
  const first = await page('first: 100');
  const second = await page(`first: 100, after: "${first.pageInfo.endCursor}"`);
  expect([first.pageInfo.hasNextPage, second.pageInfo.hasNextPage]).toEqual([true, false]);
  expect(second.nodes).toEqual((await page('last: 1')).nodes);
  const errorOf = async (fields) => (await graphql(pullQuery(fields))).errors[0].type;
  expect(await errorOf('reviews(first: 101) { totalCount }')).toBe('EXCESSIVE_PAGINATION');
  expect(await errorOf('reviews { nodes { id } }')).toBe('MISSING_PAGINATION_BOUNDARIES');
});

test('a query costs as if every page were full', async () => {
  const { github, open, graphql, pullQuery } = await start();
  open();
  const nested = (inner) =>
    pullQuery(`reviewThreads(first: 100) { nodes { comments(first: 100) { nodes { ${inner} } } } }`);
  await graphql(nested('id'));
  await graphql(nested('reactions(first: 1) { totalCount }'));
  expect(github.requests.map(({ charge }) => charge)).toEqual([1, 101]);
  expect((await graphql(nested('reactions(first: 100) { totalCount }'))).errors[0].type).toBe(
    'MAX_NODE_LIMIT_EXCEEDED',
  );
});

test('what is not in the schema is an error, and what is not modelled fails the request', async () => {
  const { open, graphql, pullQuery } = await start();
  open();
  expect((await graphql(pullQuery('nonsense'))).errors[0].message).toContain('nonsense');
  expect(await graphql(pullQuery('milestone { id }'))).toMatchObject({ status: '501' });
  const { message } = await graphql(
    pullQuery('labels(first: 1, orderBy: { field: NAME, direction: ASC }) { totalCount }'),
  );
  expect(message).toContain('the argument orderBy of PullRequest.labels');
});

test('a refusal comes beside partial data', async () => {
  const { github, open, graphql, pullQuery } = await start();
  open().checkRun({ name: 'test' });
  const query = pullQuery(
    'statusCheckRollup { contexts(first: 5) { nodes { ... on CheckRun { status } } } }',
  );
  const nodes = ({ data }) => data.repository.pullRequest.statusCheckRollup.contexts.nodes;
  expect(nodes(await graphql(query))).toEqual([{ status: 'IN_PROGRESS' }]);
  const refused = await graphql(query, github.issueToken('marta', { without: ['checks:read'] }));
  expect([nodes(refused), refused.errors[0].type]).toEqual([[null], 'FORBIDDEN']);
  expect(await graphql(query, github.issueToken('stranger'))).toMatchObject({
    data: { repository: null },
    errors: [{ type: 'NOT_FOUND', path: ['repository'] }],
  });
});

test.each(['RATE_LIMITED', 'RATE_LIMIT'])('a spent budget is a 200 with %s', async (type) => {
  const { github, rest } = await start();
  github.quirks.graphqlLimitType = type;
  github.setRateLimit({ resource: 'graphql', remaining: 0 });
  const answer = await rest('POST /api/graphql', { query: '{ viewer { login } }' });
  expect(answer).toMatchObject({ status: 200, json: { errors: [{ type }] } });
  expect((await rest('GET R')).status).toBe(200);
});

test('Copilot has three spellings', async () => {
  const { open, rest, readPull } = await start();
  open().review({ login: COPILOT, comments: [at(1)] });
  expect((await rest('GET R/pulls/1/reviews')).json[0].user).toMatchObject({ login: COPILOT, id: 175728472 });
  expect((await rest('GET R/pulls/1/comments')).json[0].user).toMatchObject({
    login: 'Copilot',
    id: 175728472,
  });
  const { reviews } = await readPull('reviews(last: 1) { nodes { author { __typename login } } }');
  expect(reviews.nodes[0].author).toEqual({ __typename: 'Bot', login: 'copilot-pull-request-reviewer' });
});

test('a push moves the threads that it leaves alone and outdates the others', async () => {
  const { open, readPull } = await start();
  const pull = open();
  pull.review({ comments: [at(1), at(3, 2), at(5)] });
  pull.push({ files: { 'src/stock.txt': STOCK.replace('two\n', 'two\nand\na half\n') } });
  expect(
    (await readPull('reviewThreads(first: 5) { nodes { line isOutdated } }')).reviewThreads.nodes,
  ).toEqual([
    { line: 1, isOutdated: false },
    { line: null, isOutdated: true },
    { line: 7, isOutdated: false },
  ]);
});

test('the head can lag, and mergeability can be unknown for some reads', async () => {
  const { github, repo, open, readPull } = await start();
  const pull = open();
  const [old, release] = [pull.head, pull.holdHead()];
  const pushed = pull.push({ files: { 'new.txt': 'x' } });
  expect(await readPull('headRefOid headRef { target { oid } }')).toEqual({
    headRefOid: old,
    headRef: { target: { oid: pushed } },
  });
  release();
  github.quirks.unknownReads = 1;
  repo.push({ files: { 'src/stock.txt': 'other\n' } });
  const read = async () => Object.values(await readPull('headRefOid mergeable mergeStateStatus'));
  expect(await read()).toEqual([pushed, 'UNKNOWN', 'UNKNOWN']);
  expect(await read()).toEqual([pushed, 'CONFLICTING', 'DIRTY']);
});

test('resolving can fail without a word', async () => {
  const { github, open, graphql, readPull } = await start();
  const pull = open();
  pull.review({ login: 'ines', comments: [at(1)] });
  const [{ id }] = (await readPull('reviewThreads(first: 1) { nodes { id } }')).reviewThreads.nodes;
  const resolve = async () =>
    (
      await graphql(
        `mutation { it: resolveReviewThread(input: { threadId: "${id}" }) { thread { isResolved } } }`,
      )
    ).data.it.thread.isResolved;
  github.quirks.ignoredResolves = 1;
  expect([await resolve(), await resolve()]).toEqual([false, true]);
  expect(github.requestsTo('resolveReviewThread').map(({ isWrite }) => isWrite)).toEqual([true, true]);
});

test('a repository lists pull requests and reads files', async () => {
  const { open, graphql } = await start();
  open({ labels: ['ready'] }).close();
  for (const labels of [['ready'], [], ['ready']]) open({ labels });
  const { data } = await graphql(`
    {
      repository(owner: "fernworks", name: "seedbank") {
        pullRequests(
          first: 5
          states: OPEN
          labels: ["ready"]
          orderBy: { field: CREATED_AT, direction: DESC }
        ) {
          nodes {
            number
          }
        }
        missing: object(expression: "main:src") {
          oid
        }
        object(expression: "change-2:src") {
          ... on Tree {
            entries {
              name
              object {
                ... on Blob {
                  text
                }
              }
            }
          }
        }
      }
    }
  `);
  expect(data.repository).toEqual({
    pullRequests: { nodes: [{ number: 4 }, { number: 2 }] },
    missing: null,
    object: { entries: [{ name: 'stock.txt', object: { text: STOCK } }] },
  });
});

test.each([200, 403])('a secondary limit can come with status %i', async (limitStatus) => {
  const { github, rest } = await start();
  github.fail('viewer', { status: 'secondary-limit', limitStatus, retryAfter: 7 });
  const { status, text, headers } = await rest('POST /graphql', { query: '{ viewer { login } }' });
  expect([status, headers.get('retry-after')]).toEqual([limitStatus, '7']);
  expect(text).toContain('secondary rate');
});

test('classic protection shows in full only to an administrator, and never among rulesets', async () => {
  const { github, repo, open, rest, readPull } = await start();
  repo.protect({ via: 'classic', approvals: 2, mustBeUpToDate: true });
  open();
  const fields =
    'baseRef { refUpdateRule { requiredApprovingReviewCount } branchProtectionRule { requiresStatusChecks } }';
  expect((await readPull(fields)).baseRef).toEqual({
    refUpdateRule: { requiredApprovingReviewCount: 2 },
    branchProtectionRule: null,
  });
  const { baseRef } = await readPull(fields, github.issueToken(repo.owner));
  expect(baseRef.branchProtectionRule).toEqual({ requiresStatusChecks: true });
  expect((await rest('GET R/rules/branches/main')).json).toEqual([]);
});
