import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { homeOf } from '../../dist/config/home.js';
import { describeService } from '../../dist/service/index.js';
import { isListening } from '../../dist/service/ports.js';
import { eventually } from '../support/world.js';

/**
 * What can go wrong just after GitHub has taken a write. `strike` runs while the answer is held back, and the
 * answer is then lost unless `keepsAnswer`.
 */
export const DISTURBANCES = {
  'lost-answer': { strike: () => undefined },
  'killed-worker': { strike: killWorker },
  'lost-disk': {
    async strike(world) {
      await killWorker(world);
      deleteDisk(world);
    },
  },
  'restarted-temporal': { strike: killServer, keepsAnswer: true },
  'lost-database': {
    async strike(world) {
      await killWorker(world);
      await killServer(world);
      const { dataDir } = homeOf(world.env);
      for (const file of readdirSync(dataDir))
        if (file.startsWith('temporal.db')) rmSync(join(dataDir, file));
    },
    losesRuns: true,
  },
};

export function killWorker({ env }) {
  return kill(env, ({ workers }) => workers[0]);
}

export async function killServer({ env }) {
  const { address } = await kill(env, ({ server }) => server);
  // A process counts as dead a moment before its ports are free, and a server on other ports gets a new worker.
  await eventually(async () => !(await isListening(Number(address.split(':')[1]))));
}

/** The worker's clones and worktrees. */
export function deleteDisk({ env }) {
  rmSync(homeOf(env).cacheDir, { recursive: true, force: true, maxRetries: 3 });
}

/** Starts whatever is not running, as the next command would. */
export async function revive({ togreen }) {
  await togreen.close();
  await togreen.list();
}

async function kill(env, choose) {
  const find = async () => choose(await describeService(env));
  const victim = await find();
  process.kill(victim.pid, 'SIGKILL');
  await eventually(find, (found) => !found);
  return victim;
}
