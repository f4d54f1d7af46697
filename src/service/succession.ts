// What a worker's keeper runs once that worker has died. What it prints goes to the worker's log file.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import { replaceDeadWorker } from './embedded.js';
import { ownWorker } from './worker.js';

/** Keeps a worker that dies again and again from taking the whole machine. */
const PAUSE_MS = 10_000;

await sleep(PAUSE_MS);
try {
  await replaceDeadWorker(process.env, Number(process.argv[2]), ownWorker(), console.error);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
