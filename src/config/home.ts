import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { messageOf, TogreenError } from '../core/errors.js';
import { type Env, variable } from './env.js';

export interface Home {
  /** This folder holds the operator's `config.yml`. */
  configDir: string;
  /** This folder holds the database and the state of the embedded service. */
  dataDir: string;
  /** This folder holds what can be downloaded again: clones and the Temporal binary. */
  cacheDir: string;
  logDir: string;
}

/** Returns the folders without creating them. Call `privateDir` before writing to one. */
export function homeOf(env: Env, platform: NodeJS.Platform = process.platform): Home {
  const chosen = variable(env, 'TOGREEN_HOME');
  if (chosen) {
    const root = resolve(expandTilde(chosen, env));
    return {
      configDir: root,
      dataDir: join(root, 'data'),
      cacheDir: join(root, 'cache'),
      logDir: join(root, 'logs'),
    };
  }
  return platform === 'darwin' ? macHome(env) : xdgHome(env);
}

/** Returns all of togreen's own folders, so that the sandbox can hide them from commands and agents. */
export function foldersOf(env: Env): string[] {
  const { configDir, dataDir, cacheDir, logDir } = homeOf(env);
  return [configDir, dataDir, cacheDir, logDir];
}

/** Creates a folder that only this user can enter: clones and histories hold private code. */
export function privateDir(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  } catch (error) {
    throw new TogreenError(
      `Cannot create ${path} (${messageOf(error)}). Set TOGREEN_HOME to a folder that you can write to.`,
    );
  }
}

export function expandTilde(path: string, env: Env): string {
  return path.replace(/^~(?=\/|$)/, () => userHome(env));
}

function userHome(env: Env): string {
  return variable(env, 'HOME') ?? homedir();
}

function macHome(env: Env): Home {
  const under = (folder: string): string => join(userHome(env), 'Library', folder, 'togreen');
  return {
    configDir: under('Application Support'),
    dataDir: join(under('Application Support'), 'data'),
    cacheDir: under('Caches'),
    logDir: under('Logs'),
  };
}

function xdgHome(env: Env): Home {
  const under = (name: string, fallback: string): string => {
    const base = variable(env, name);
    return join(base && isAbsolute(base) ? base : join(userHome(env), fallback), 'togreen');
  };
  return {
    configDir: under('XDG_CONFIG_HOME', '.config'),
    dataDir: under('XDG_DATA_HOME', '.local/share'),
    cacheDir: under('XDG_CACHE_HOME', '.cache'),
    logDir: under('XDG_STATE_HOME', '.local/state'),
  };
}
