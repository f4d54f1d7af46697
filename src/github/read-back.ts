import { setTimeout as sleep } from 'node:timers/promises';
import type { RepoContext } from './client.js';

const PAUSES_MS = [100, 400, 1000];

/** Reads until a write shows, for a second or two, since reads can lag. Gives the last read either way. */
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
