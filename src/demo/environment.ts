import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { builtFile } from '../config/build.js';
import { type Pull, scriptCi, scriptCopilot, startStandIn } from '../fake-github/index.js';
import { findTemporalBinary, stopService } from '../temporal/index.js';
import { MAIN, PULL } from './project.js';
import { FINDINGS } from './story.js';

export interface DemoEnvironment {
  pull: Pull;
  /** The environment of togreen's commands. It shares no token, home or git config with the user's. */
  env: Record<string, string>;
  cacheDir: string;
  close(): Promise<void>;
}

/**
 * Starts a stand-in for GitHub with one pull request, its reviewer and its CI, and makes a temporary home for
 * togreen.
 */
export async function createEnvironment(onProgress: (line: string) => void): Promise<DemoEnvironment> {
  const temporalBinary = await findTemporalBinary(process.env, onProgress);
  const directory = await mkdtemp(join(tmpdir(), 'togreen-demo-'));
  const [home, remote] = [join(directory, 'home'), join(directory, 'github')];
  await Promise.all([mkdir(home), mkdir(remote)]);

  const github = await startStandIn({ directory: remote });
  const repo = github.createRepo({ owner: 'acme', name: 'shop', files: MAIN });
  scriptCi(repo, { run: `"${process.execPath}" --test` });
  scriptCopilot(repo, {
    delayMs: 1200,
    review: ({ count, read }) =>
      FINDINGS.filter(({ review }) => review === count).map((finding) => ({
        ...finding,
        line: (read(finding.path) ?? '').split('\n').findIndex((text) => text.includes(finding.at)) + 1,
      })),
  });
  const pull = repo.openPull(PULL);

  const agent = { command: [process.execPath, builtFile('demo/agent.js')] };
  const config = { temporalBinary, agent, wait: { poll: '700ms', write: '100ms' } };
  await writeFile(join(home, 'config.yml'), JSON.stringify(config));
  const env = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    TOGREEN_HOME: home,
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: github.token,
  };
  return {
    pull,
    env,
    cacheDir: join(home, 'cache'),
    async close() {
      await stopService(env);
      await github.close();
      await rm(directory, { recursive: true, force: true });
    },
  };
}
