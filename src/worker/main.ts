// The embedded service's detached worker. What it prints goes to its log file.
import { messageOf } from '../core/errors.js';
import { runWorker } from './index.js';
import { postKeeper } from './keeper.js';

const stopping = new AbortController();
for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => stopping.abort());

try {
  await runWorker(process.env, {
    signal: stopping.signal,
    onReady() {
      postKeeper(stopping.signal);
      // The callback takes the error that arises when the command that started us is gone.
      process.send?.('ready', () => undefined);
    },
  });
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
// An activity that ignored its cancellation must not keep a stopped worker alive.
process.exit();
