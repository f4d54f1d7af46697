import { setTimeout as sleep } from 'node:timers/promises';
import type { RepoContext } from './client.js';

const PAUSES_MS = [100, 400, 1000];

/**
 * GitHub's reads can lag behind a write. This reads for a second or two until the write shows, and returns the
 * last read.
 */
export async function readBack<T>(
  { signal }: RepoContext,
  read: () => Promise<T>,
  shows: (value: T) => boolean,
): Promise<T> {
  let value = await read();
  for (const pause of PAUSES_MS) {
    if (shows(value)) break;
    await sleep(pause, undefined, { signal });
    value = await read();
  }
  return value;
}
