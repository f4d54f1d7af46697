import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { validate } from '@octokit/graphql-schema';
import { PassingError } from '../../src/core/errors.js';
import { GitHub } from '../../src/github/client.js';
import { startStandIn, type RepoOptions, type StandIn } from '../../src/fake-github/index.js';
import type { Permission } from '../../src/fake-github/model/accounts.js';

export { COPILOT } from '../../src/fake-github/index.js';

type Match = Parameters<StandIn['fail']>[0];

/** One stand-in for a test file. Every GraphQL document that a test sends must fit GitHub's schema. */
export function useStandIn() {
  let directory: string;
  let server: StandIn;
  let repos = 0;

  beforeAll(async () => {
    directory = await mkdtemp(join(tmpdir(), 'togreen-github-'));
    server = await startStandIn({ directory });
    server.quirks.backgroundMs = 0;
  });

  afterEach(() => {
    const bodies = server.requests.filter(({ api }) => api === 'graphql').map(({ body }) => body);
    const documents = new Set(bodies.map((body) => (body as { query: string }).query));
    server.clearRequests();
    Object.assign(server.quirks, { hasMergeAsync: true, hasStacks: true, backgroundMs: 0 });
    expect([...documents].flatMap((document) => validate(document))).toEqual([]);
  });

  afterAll(async () => {
    await server.close();
    await rm(directory, { recursive: true, force: true });
  });

  const loseAnswer = (match: Match) => server.fail(match, { status: 'drop', when: 'after' });

  return {
    get server() {
      return server;
    },
    get requests() {
      return server.requests;
    },
    loseAnswer,

    /** A new repository with one pull request, which adds `a.txt`. */
    open(options: RepoOptions = {}) {
      const repo = server.createRepo({ name: `seedbank-${++repos}`, ...options });
      const pull = repo.openPull({ branch: 'feat/sow', files: { 'a.txt': 'one\n' } });
      const ref = { host: new URL(server.url).host, owner: repo.owner, repo: repo.name, number: pull.number };
      const as = (login: string, without: Permission[] = []) => {
        const token = server.issueToken(login, { without });
        const github = new GitHub({ apiUrl: server.url, graphqlUrl: `${server.url}/graphql`, token });
        return { github, ref, writeGapMs: 0 };
      };
      return { repo, pull, as, ctx: as(server.login) };
    },

    /** Acts just before the next matching request is served. */
    before: (match: Match, act: () => unknown, times = 1) => server.intercept(match, act, { times }),

    /** Loses the answer to a write, repeats the call, and expects no second write. */
    async afterLostAnswer<T>(call: () => Promise<T>) {
      loseAnswer(({ isWrite }) => isWrite);
      await expect(call()).rejects.toThrow(PassingError);
      const result = await call();
      expect(server.writes).toHaveLength(1);
      return result;
    },
  };
}
