import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach } from '@jest/globals';
import { startStandIn } from '../../src/fake-github/index.js';

export const R = '/repos/fernworks/seedbank';
export const STOCK = 'one\ntwo\nthree\nfour\nfive\n';

/** Gives a function that starts a stand-in with one repository. It is closed after the test. */
export function useStandIns() {
  const cleanups: (() => Promise<void>)[] = [];
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0)) await cleanup();
  });

  return async () => {
    const directory = await mkdtemp(join(tmpdir(), 'togreen-stand-in-'));
    const github = await startStandIn({ directory });
    github.quirks.backgroundMs = 20;
    cleanups.push(() => github.close().finally(() => rm(directory, { recursive: true, force: true })));
    const repo = github.createRepo({ collaborators: { ines: 'write', visitor: 'read' } });
    const open = (options = {}) => repo.openPull({ files: { 'src/stock.txt': STOCK }, ...options });

    async function rest(line: string, body?: unknown, { token = github.token, headers = {} } = {}) {
      const [method, path] = line.replace(' R', ` ${R}`).split(' ');
      const response = await fetch(github.url + path, {
        method,
        headers: { authorization: `token ${token}`, ...headers },
        body: JSON.stringify(body),
        redirect: 'manual',
      });
      const text = await response.text();
      const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
      return { status: response.status, headers: response.headers, text, json };
    }

    const graphql = async (query: string, token?: string) =>
      (await rest('POST /graphql', { query }, { token })).json;
    const pullQuery = (fields: string) =>
      `{ repository(owner: "fernworks", name: "seedbank") { pullRequest(number: 1) { ${fields} } } }`;
    async function readPull(fields: string, token?: string) {
      const answer = await graphql(pullQuery(fields), token);
      if (!answer.data || answer.errors) throw new Error(JSON.stringify(answer));
      return answer.data.repository.pullRequest;
    }

    return { directory, github, repo, open, rest, graphql, pullQuery, readPull };
  };
}
