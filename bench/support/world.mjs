import { importFromTests } from '../../scripts/typescript/index.mjs';

export const { CLI, eventually, startWorld } = await importFromTests('support/world.ts');

/** The tests' world (the built package, Temporal, a stand-in and a scripted agent) for the length of one call. */
export async function inWorld(config, use) {
  const world = await startWorld(config);
  // The service is detached, so Ctrl-C alone would leave it running.
  const interrupt = () => world.close().finally(() => process.exit(130));
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    return await use(world);
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    await world.close();
  }
}
