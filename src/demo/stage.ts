import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { builtFile } from '../config/build.js';
import { type Pull, scriptCi, scriptCopilot, startStandIn } from '../sandbox/index.js';
import { findTemporalBinary, stopService } from '../service/index.js';
import { MAIN, PULL } from './project.js';
import { POINTS } from './story.js';

export interface Stage {
  pull: Pull;
  /** For togreen's commands. It shares no token, home or git config with the user's. */
  env: Record<string, string>;
  cacheDir: string;
  strike(): Promise<void>;
}

/** A stand-in for GitHub with one pull request, its reviewer and its CI, and a scratch home for togreen. */
export async function setStage(onProgress: (line: string) => void): Promise<Stage> {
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
      POINTS.filter(({ review }) => review === count).map((point) => ({
        ...point,
        line: (read(point.path) ?? '').split('\n').findIndex((text) => text.includes(point.at)) + 1,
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
    async strike() {
      await stopService(env);
      await github.close();
      await rm(directory, { recursive: true, force: true });
    },
  };
}
