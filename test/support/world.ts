import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { connect } from '../../dist/index.js';
import { startStandIn } from '../../dist/sandbox/index.js';
import { stopService } from '../../dist/service/index.js';
import { startScriptedAgent } from './scripted-agent.js';
import { pathWithTemporal } from './temporal.js';

export * from '../../dist/sandbox/index.js';

export const CLI = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export const QUICK = { poll: '500ms', settle: '1s', checks: '500ms', write: '0ms' };

/**
 * The built package with a scratch home, its own embedded Temporal, a stand-in and a scripted agent.
 * Starting one takes seconds, so a test file shares one and gives each test a repository of its own.
 */
export async function startWorld(config = {}, extraEnv = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'togreen-test-'));
  const [home, remote, bin] = ['home', 'github', 'bin'].map((name) => join(directory, name));
  for (const folder of [home, remote, bin]) mkdirSync(folder);
  const github = await startStandIn({ directory: remote });
  const agent = await startScriptedAgent();
  const configure = (settings) => {
    const defaults = { reviewers: ['copilot'], agent: { command: agent.command }, sandbox: 'off' };
    writeFileSync(
      join(home, 'config.yml'),
      JSON.stringify({ ...defaults, ...settings, wait: { ...QUICK, ...settings.wait } }),
    );
  };
  configure(config);
  const env = {
    PATH: [bin, await pathWithTemporal()].join(delimiter),
    HOME: home,
    TOGREEN_HOME: home,
    GITHUB_API_URL: github.url,
    GITHUB_TOKEN: github.token,
    ...extraEnv,
  };
  const togreen = await connect({ env, cwd: directory });
  let repositories = 0;

  return {
    ...{ directory, home, bin, env, github, agent, togreen, configure },
    createRepo: (options = {}) => github.createRepo({ name: `repo-${++repositories}`, ...options }),

    async cli(args, options = {}) {
      const { exitCode, stdout, stderr } = await execa(process.execPath, [CLI, ...args], {
        ...{ cwd: directory, stdin: 'ignore', reject: false, extendEnv: false },
        ...options,
        env: { ...env, ...options.env },
      });
      return { exitCode, stdout, stderr, json: args.includes('--json') ? JSON.parse(stdout) : undefined };
    },

    /** Starts a run, or joins it, and waits until it ends or needs a person. */
    async drive(pull, settings = {}) {
      await togreen.drive(pull.url, { settings });
      return this.statusWhen(pull, ({ state }) => state !== 'waiting' && state !== 'working');
    },

    /** @param wanted a state, or a test of the status */
    statusWhen(pull, wanted) {
      const test = typeof wanted === 'string' ? ({ state }) => state === wanted : wanted;
      return eventually(() => togreen.status(pull.url), test);
    },

    /** For `afterEach`: a run that is left polling would slow down the tests after it. */
    async cancelRuns() {
      const live = (await togreen.list()).filter(
        ({ state }) => !['green', 'merged', 'closed', 'cancelled'].includes(state),
      );
      await Promise.allSettled(live.map(({ pull }) => togreen.cancel(pull)));
    },

    async close() {
      await togreen.close();
      await stopService(env);
      await agent.close();
      await github.close();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}

/** The limit only turns a hang into a message with the last value. */
export async function eventually(read, test = Boolean, limitMs = 90_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const value = await read();
    if (test(value)) return value;
    if (Date.now() > deadline)
      throw new Error(`Gave up waiting. Last seen: ${JSON.stringify(value, null, 2)}`);
    await sleep(250);
  }
}
