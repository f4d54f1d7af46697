import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stopService } from '../../src/temporal/index.js';
import { pathWithTemporal } from '../support/temporal.js';

/** The environment of a new home. Nothing calls its GitHub, and no `gh` has a login for it. */
export async function scratchEnv() {
  const home = mkdtempSync(join(tmpdir(), 'togreen sérvice-'));
  return {
    TOGREEN_HOME: home,
    HOME: home,
    PATH: await pathWithTemporal(),
    GITHUB_API_URL: 'http://127.0.0.1:1',
  };
}

export async function discard(env) {
  await stopService(env);
  rmSync(env.TOGREEN_HOME, { recursive: true });
}
