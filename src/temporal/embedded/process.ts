import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { programOutput } from '../../config/program-output.js';

/** The system reuses pids, so a process is identified by its pid together with its start time. */
export interface ProcessId {
  pid: number;
  /** When the process started, in a form that is only compared. The state file stores it under this name. */
  birth: string;
}

const STOP_GRACE_MS = 15_000;
const POLL_MS = 25;

/** Resolves to null if there is no such process, or if it has exited and is a zombie. */
export async function identify(pid: number): Promise<ProcessId | null> {
  const birth = await (process.platform === 'linux' ? startTimeFromProc(pid) : startTimeFromPs(pid));
  return birth === null ? null : { pid, birth };
}

export async function isAlive(id: ProcessId | undefined): Promise<boolean> {
  return id !== undefined && (await identify(id.pid))?.birth === id.birth;
}

/** Sends SIGTERM, and SIGKILL after the grace period. Resolves to whether it was running. */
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

async function startTimeFromProc(pid: number): Promise<string | null> {
  const [stat, boot] = await Promise.all([
    readFile(`/proc/${pid}/stat`, 'utf8').catch(() => null),
    readFile('/proc/sys/kernel/random/boot_id', 'utf8').catch(() => ''),
  ]);
  if (stat === null) return null;
  // proc(5): after the name in brackets comes the state (field 3); the start time is field 22.
  const [state, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return state === 'Z' || state === 'X' ? null : `${boot.trim()}/${rest[22 - 4] ?? ''}`;
}

async function startTimeFromPs(pid: number): Promise<string | null> {
  const line = await programOutput('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    env: { LC_ALL: 'C', TZ: 'UTC' },
  });
  return /^[^Z]\S*\s+(.+)$/.exec(line ?? '')?.[1] ?? null;
}
