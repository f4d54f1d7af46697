import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { homeOf } from '../../dist/config/home.js';
import { describeService } from '../../dist/temporal/index.js';
import { isListening } from '../../dist/temporal/embedded/ports.js';
import { withServiceLock } from '../../dist/temporal/embedded/state.js';
import { eventually } from '../support/waiting.js';

/**
 * What can go wrong just after GitHub has taken a write. `strike` runs while the answer is held back, and the
 * answer is then lost unless `keepsAnswer`.
 */
export const DISTURBANCES = {
  'lost-answer': { strike: () => undefined },
  'killed-worker': { strike: (world) => lose(world, 'worker') },
  'lost-disk': { strike: (world) => lose(world, 'worker', 'disk') },
  'restarted-temporal': { strike: (world) => lose(world, 'server'), keepsAnswer: true },
  'lost-database': { strike: (world) => lose(world, 'worker', 'server', 'database'), losesRuns: true },
};

const LOSSES = {
  worker: (env) => kill(env, ({ workers }) => workers[0]),
  async server(env) {
    const { address } = await kill(env, ({ server }) => server);
    // A process counts as dead a moment before its ports are free, and a server on other ports gets a new worker.
    await eventually(async () => !(await isListening(Number(address.split(':')[1]))));
  },
  /** The worker's clones and worktrees. */
  disk: (env) => rmSync(homeOf(env).cacheDir, { recursive: true, force: true, maxRetries: 3 }),
  database(env) {
    const { dataDir } = homeOf(env);
    for (const file of readdirSync(dataDir)) if (file.startsWith('temporal.db')) rmSync(join(dataDir, file));
  },
};

/** The lock keeps a killed worker's successor from starting until all of them are lost. */
export function lose({ env }, ...parts) {
  return withServiceLock(homeOf(env), async () => {
    for (const part of parts) await LOSSES[part](env);
  });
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
