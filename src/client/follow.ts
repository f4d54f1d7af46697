import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { PassingError, TogreenError } from '../core/errors.js';
import type { Surroundings } from './options.js';
import type { Runs } from './runs.js';
import type { Session } from './session.js';

const EVERY_MS = 200;
export const FOLLOW_PATIENCE_MS = 4000;

/** Yields what `read` gives whenever it changes, until `hasEnded`. It outlasts a worker that dies. */
export async function* follow<Status>(
  session: Session,
  read: (runs: Runs) => Promise<Status>,
  hasEnded: (status: Status) => boolean,
): AsyncGenerator<Status> {
  let last: Status | undefined;
  let complaint = '';
  for (;;) {
    try {
      const status = await read(await session.openRuns());
      if (!isDeepStrictEqual(status, last)) yield status;
      if (hasEnded(status)) return;
      last = status;
    } catch (error) {
      if (!(error instanceof PassingError)) throw error;
      if (!(await reviveWorker(session.surroundings)) && complaint !== error.message)
        session.surroundings.onProgress(error.message);
      complaint = error.message;
    }
    await sleep(EVERY_MS);
  }
}

/** False unless the service is the embedded one, whose worker comes back with a new connection. */
async function reviveWorker({ env, onProgress }: Surroundings): Promise<boolean> {
  const { connectTemporal, describeService } = await import('../service/index.js');
  const service = await describeService(env);
  if (service.kind === 'external') return false;
  if (!service.server) {
    throw new TogreenError(
      'The embedded service has stopped. Its runs are kept, and go on with the next command.',
    );
  }
  // A connection of its own, since other calls may be in flight on the session's.
  await (await connectTemporal(env, { start: false, worker: true, onProgress }))?.close();
  return true;
}
