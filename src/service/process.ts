import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { ask } from '../config/ask.js';

/** A pid alone may belong to a stranger by now. Together with the moment of its start it names one process. */
export interface ProcessId {
  pid: number;
  birth: string;
}

const STOP_GRACE_MS = 15_000;
const POLL_MS = 25;

/** Null if there is no such process, or only its zombie. */
export async function identify(pid: number): Promise<ProcessId | null> {
  const birth = await (process.platform === 'linux' ? birthFromProc(pid) : birthFromPs(pid));
  return birth === null ? null : { pid, birth };
}

export async function isAlive(id: ProcessId | undefined): Promise<boolean> {
  return id !== undefined && (await identify(id.pid))?.birth === id.birth;
}

/** Asks the process to end, then makes it. Resolves to whether it was running. */
export async function stop(id: ProcessId | undefined, graceMs = STOP_GRACE_MS): Promise<boolean> {
  if (!id || !(await signal(id, 'SIGTERM'))) return false;
  await waitForEnd(id, graceMs);
  if (await signal(id, 'SIGKILL')) await waitForEnd(id, STOP_GRACE_MS);
  return true;
}

async function signal(id: ProcessId, name: NodeJS.Signals): Promise<boolean> {
  if (!(await isAlive(id))) return false;
  try {
    return process.kill(id.pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
    throw error;
  }
}

async function waitForEnd(id: ProcessId, limitMs: number): Promise<void> {
  const deadline = Date.now() + limitMs;
  while (Date.now() < deadline && (await isAlive(id))) await sleep(POLL_MS);
}

async function birthFromProc(pid: number): Promise<string | null> {
  const [stat, boot] = await Promise.all([
    readFile(`/proc/${pid}/stat`, 'utf8').catch(() => null),
    readFile('/proc/sys/kernel/random/boot_id', 'utf8').catch(() => ''),
  ]);
  if (stat === null) return null;
  // proc(5): after the name in brackets comes the state (field 3); the start time is field 22.
  const [state, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return state === 'Z' || state === 'X' ? null : `${boot.trim()}/${rest[22 - 4] ?? ''}`;
}

async function birthFromPs(pid: number): Promise<string | null> {
  const line = await ask('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  return /^[^Z]\S*\s+(.+)$/.exec(line ?? '')?.[1] ?? null;
}
