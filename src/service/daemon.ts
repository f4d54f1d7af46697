import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Env } from '../config/env.js';
import { type Home, privateDir } from '../config/home.js';
import { messageOf, TogreenError } from '../core/errors.js';
import { identify, type ProcessId } from './process.js';

export const START_LIMIT_MS = 60_000;
const LARGEST_LOG_BYTES = 5_000_000;
const LINES_SHOWN = 4;

export interface Launch {
  /** How messages refer to it. */
  title: string;
  program: string;
  args: string[];
  env: Env;
  logName: string;
  /** Opens Node's IPC channel, over which the child says that it is ready. */
  hasChannel: boolean;
}

export interface Daemon {
  id: ProcessId;
  /** Resolves to true on the child's first message, and to false when it exits. */
  reported: Promise<boolean>;
  /** Lets the command exit without it. */
  release: () => void;
  /** An error that quotes what it logged. */
  failure: () => TogreenError;
}

/** Starts a process in a session of its own, so that it outlives the terminal. */
export async function launch(
  home: Home,
  { title, program, args, env, logName, hasChannel }: Launch,
): Promise<Daemon> {
  const logPath = join(privateDir(home.logDir), logName);
  const log = openLog(logPath);
  const logStart = fstatSync(log).size;
  const child = spawn(program, args, {
    cwd: home.dataDir,
    env,
    detached: true,
    stdio: ['ignore', log, log, hasChannel ? 'ipc' : 'ignore'],
  });
  closeSync(log);
  const reported = new Promise<boolean>((resolve) => {
    child.once('message', () => resolve(true)).once('exit', () => resolve(false));
  });
  const failure = (): TogreenError =>
    new TogreenError(`${title} did not start. See ${logPath}.\n${lastLines(logPath, logStart)}`.trim());

  await once(child, 'spawn').catch((error: unknown) => {
    throw new TogreenError(`${title} could not run (${messageOf(error)}). Run \`togreen doctor\`.`);
  });
  const id = child.pid === undefined ? null : await identify(child.pid);
  if (!id) throw failure();
  return { id, reported, failure, release: () => release(child) };
}

function release(child: ChildProcess): void {
  if (child.connected) child.disconnect();
  child.unref();
}

function openLog(path: string): number {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG_BYTES)
    renameSync(path, `${path}.old`);
  return openSync(path, 'a', 0o600);
}

function lastLines(path: string, start: number): string {
  const text = stripVTControlCharacters(readFileSync(path).subarray(start).toString());
  return text.trim().split('\n').slice(-LINES_SHOWN).join('\n');
}
