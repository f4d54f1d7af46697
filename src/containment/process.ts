import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from './environment.js';
import { Tail } from './output.js';

export interface ProcessRequest {
  argv: string[];
  cwd: string;
  env: Environment;
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** Masked in the output. */
  secrets?: string[];
  /** How much of the end of each stream is kept. */
  keepBytes?: number;
}

export interface ProcessResult {
  /** Null when a signal ended it. */
  exitCode: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

const GRACE_MS = 2000;
const KEEP_BYTES = 16 * 1024;

// Descriptor 3 is a pipe that only this process holds open. However this process dies, the pipe closes,
// and the watcher kills the group. The inner shell keeps the watcher from being the program's child.
const WITH_WATCHER = `( (trap '' TERM; read -r _ <&3; kill -KILL 0) & ) >/dev/null 2>&1; exec "$@" 3<&-`;

/** Runs a program in a process group of its own, of which nothing is left afterwards. Throws if cancelled. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const { argv, cwd, env, signal, secrets = [], keepBytes = KEEP_BYTES } = request;
  signal?.throwIfAborted();
  const child = spawn('/bin/sh', ['-c', WITH_WATCHER, 'togreen', ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const [stdout, stderr] = [new Tail(keepBytes), new Tail(keepBytes)];
  child.stdout.on('data', (chunk: Buffer) => stdout.add(chunk));
  child.stderr.on('data', (chunk: Buffer) => stderr.add(chunk));
  // A program is free to exit without reading its input.
  child.stdin.on('error', () => undefined).end(request.input);
  const closed = new Promise((resolve) => child.once('close', resolve));

  const timers: NodeJS.Timeout[] = [];
  const stop = (): void => {
    signalGroup(child.pid, 'SIGTERM');
    timers.push(setTimeout(() => signalGroup(child.pid, 'SIGKILL'), GRACE_MS));
  };
  let timedOut = false;
  timers.push(
    setTimeout(() => {
      timedOut = true;
      stop();
    }, request.timeoutMs),
  );
  signal?.addEventListener('abort', stop);

  try {
    await once(child, 'exit');
  } finally {
    timers.forEach(clearTimeout);
    signal?.removeEventListener('abort', stop);
    signalGroup(child.pid, 'SIGKILL');
    // A daemon that left the group may hold the pipes open for ever.
    await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
    child.stdio.forEach((stream) => stream?.destroy());
  }
  signal?.throwIfAborted();
  return { exitCode: child.exitCode, timedOut, stdout: stdout.text(secrets), stderr: stderr.text(secrets) };
}

/** Completes "It …" for a process that did not succeed; null for one that did. */
export function describeFailure({ exitCode, timedOut }: ProcessResult, timeoutMs: number): string | null {
  if (timedOut) return `was stopped at its time limit of ${timeoutMs / 1000} s`;
  if (exitCode === 0) return null;
  return exitCode === null ? 'was killed by a signal' : `exited with code ${exitCode}`;
}

function signalGroup(leader: number | undefined, signal: NodeJS.Signals): void {
  if (leader === undefined) return;
  try {
    process.kill(-leader, signal);
  } catch {
    // The group is gone already.
  }
}
