// YAML, zod and execa are needed only to start the server, so they are imported late and other commands start faster.
import { join } from 'node:path';
import type { Env } from '../../config/env.js';
import { homeOf } from '../../config/home.js';
import { findProgram } from '../../isolation/paths.js';
import { TogreenError } from '../../core/errors.js';
import type { OnProgress } from './progress.js';

/** Looks for the `temporal` program in the settings, on PATH and in togreen's cache. It installs nothing. */
export async function lookUpTemporalBinary(env: Env): Promise<string | null> {
  const { configuredTemporalBinary } = await import('../../config/settings.js');
  const configured = await configuredTemporalBinary(env);
  if (configured !== null && findProgram(configured, env) === null) {
    throw new TogreenError(
      `temporalBinary names ${configured}, which is not a program. Correct it in config.yml, or remove it.`,
    );
  }
  return configured ?? findProgram('temporal', env) ?? findProgram(cachedBinary(env), env);
}

/** Returns the path of the `temporal` program, after installing it into togreen's cache if this machine has none. */
export async function findTemporalBinary(
  env: Env,
  onProgress: OnProgress = () => undefined,
): Promise<string> {
  const found = await lookUpTemporalBinary(env);
  if (found !== null) return found;
  const { installTemporal } = await import('./install.js');
  await installTemporal(cachedBinary(env), env, onProgress);
  return cachedBinary(env);
}

function cachedBinary(env: Env): string {
  return join(homeOf(env).cacheDir, 'bin', 'temporal');
}
