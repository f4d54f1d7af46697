import { importFromTests } from '../../scripts/typescript/index.mjs';

export const { CLI, eventually, startWorld } = await importFromTests('support/world.ts');

/** The tests' world (the built package, Temporal, a stand-in and a scripted agent) for the length of one call. */
export async function inWorld(config, measure) {
  const world = await startWorld(config);
  try {
    return await measure(world);
  } finally {
    await world.close();
  }
}
