// The entry point of the embedded service's worker. Its stdout and stderr are the log file that its argument names.
import { secretsInEnv } from '../../config/telemetry.js';
import { messageOf } from '../../core/errors.js';
import { rotateIfLarge } from '../embedded/log-file.js';
import { runWorker } from './index.js';
import { startWatchdog } from './watchdog.js';
import { createLog } from './logging.js';

const ROTATION_CHECK_MS = 10_000;

const [logPath] = process.argv.slice(2);
const errorLog = createLog('error', secretsInEnv(process.env));
const stopping = new AbortController();
for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => stopping.abort());

setInterval(() => {
  try {
    if (logPath !== undefined) rotateIfLarge(logPath);
  } catch (error) {
    errorLog.error({ error }, 'The log could not be rotated');
  }
}, ROTATION_CHECK_MS).unref();

try {
  await runWorker(process.env, {
    signal: stopping.signal,
    onReady() {
      startWatchdog(stopping.signal);
      // The callback swallows the error that arises if the command that started this worker has already exited.
      process.send?.('ready', () => undefined);
    },
  });
} catch (error) {
  errorLog.error({ error }, messageOf(error));
  process.exitCode = 1;
}
// An activity that ignored its cancellation must not keep a stopped worker alive.
process.exit();
