import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../config/env.js';
import { type Home, privateDir } from '../../config/home.js';
import { messageOf, TogreenError } from '../../core/errors.js';
import { lastMessages, rotateIfLarge } from './log-file.js';
import { identify, type ProcessId } from './process.js';

export const START_TIMEOUT_MS = 60_000;

export interface LaunchOptions {
  /** The name of the process in error messages. */
  title: string;
  program: string;
  args: string[];
  env: Env;
  logName: string;
  /** Opens Node's IPC channel, over which the child says that it is ready. */
  hasIpc: boolean;
}

export interface Daemon {
  id: ProcessId;
  /** Resolves to true on the child's first message, and to false when it exits. */
  ready: Promise<boolean>;
  /** Lets the current command exit while the child keeps running. */
  release: () => void;
  /** Builds the error for a failed start, which quotes the child's last log lines. */
  failure: () => TogreenError;
}

/** Starts a process in a session of its own, so that it outlives the terminal. */
export async function launch(
  home: Home,
  { title, program, args, env, logName, hasIpc }: LaunchOptions,
): Promise<Daemon> {
  const logPath = join(privateDir(home.logDir), logName);
  rotateIfLarge(logPath);
  const log = openSync(logPath, 'a', 0o600);
  const logStart = fstatSync(log).size;
  const child = spawn(program, args, {
    cwd: home.dataDir,
    env,
    detached: true,
    stdio: ['ignore', log, log, hasIpc ? 'ipc' : 'ignore'],
  });
  closeSync(log);
  const ready = new Promise<boolean>((resolve) => {
    child.once('message', () => resolve(true)).once('exit', () => resolve(false));
  });
  const failure = (): TogreenError =>
    new TogreenError(`${title} did not start. See ${logPath}.\n${lastMessages(logPath, logStart)}`.trim());

  await once(child, 'spawn').catch((error: unknown) => {
    throw new TogreenError(`${title} could not run (${messageOf(error)}). Run \`togreen doctor\`.`);
  });
  const id = child.pid === undefined ? null : await identify(child.pid);
  if (!id) throw failure();
  return { id, ready, failure, release: () => release(child) };
}

function release(child: ChildProcess): void {
  if (child.connected) child.disconnect();
  child.unref();
}
