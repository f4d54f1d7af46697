import { execFile } from 'node:child_process';
import type { Env } from './env.js';

const TIME_LIMIT_MS = 15_000;

/** What a program prints, or null if it is missing, fails or prints nothing. Lighter to load than execa. */
export function ask(
  program: string,
  args: string[],
  place: { env: Env; cwd?: string },
): Promise<string | null> {
  return new Promise((resolve) => {
    execFile(program, args, { ...place, timeout: TIME_LIMIT_MS }, (error, stdout) => {
      resolve(error || stdout.trim() === '' ? null : stdout.trim());
    });
  });
}
