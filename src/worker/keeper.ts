import { spawn } from 'node:child_process';
import { builtFile } from '../config/build.js';

/**
 * Leaves a shell waiting on a pipe that only this process holds open. However this process dies, the pipe closes and
 * the shell has another worker started. Aborting the signal calls that off.
 */
export function postKeeper(signal: AbortSignal): void {
  const successor = [process.execPath, builtFile('service/succession.js'), String(process.pid)];
  spawn('/bin/sh', ['-c', 'read -r _; exec "$@"', 'togreen-keeper', ...successor], {
    stdio: ['pipe', 'inherit', 'inherit'],
    signal,
    // Without a keeper, the next command still starts a worker.
  }).on('error', () => undefined);
}
