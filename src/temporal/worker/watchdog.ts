import { spawn } from 'node:child_process';
import { builtFile } from '../../config/build.js';

/**
 * Leaves a shell waiting on a pipe that only this process holds open. However this process dies, the pipe closes and
 * the shell runs a script that starts another worker. Aborting the signal ends the shell instead.
 */
export function startWatchdog(signal: AbortSignal): void {
  const restart = [process.execPath, builtFile('temporal/embedded/restart-worker.js'), String(process.pid)];
  spawn('/bin/sh', ['-c', 'read -r _; exec "$@"', 'togreen-watchdog', ...restart], {
    stdio: ['pipe', 'inherit', 'inherit'],
    signal,
    // If the watchdog cannot start, the next command still starts a worker.
  }).on('error', () => undefined);
}
