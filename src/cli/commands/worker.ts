import type { Command } from 'commander';
import type { Io } from '../io.js';

export function worker(program: Command, io: Io): void {
  program
    .command('worker')
    .description('run a worker in the foreground, for the server in TEMPORAL_ADDRESS or the embedded one')
    .action(async () => {
      const { findCredentials } = await import('../../config/github.js');
      await findCredentials(process.env);
      const [{ workerEnv }, { runWorker }] = await Promise.all([
        import('../../service/index.js'),
        import('../../worker/index.js'),
      ]);
      const stopping = new AbortController();
      for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => stopping.abort());
      await runWorker(await workerEnv(process.env, (line) => io.progress(line)), {
        signal: stopping.signal,
        onReady: (place) =>
          io.result(place, () => `Working on ${place.taskQueue} at ${place.address}. Ctrl-C stops.`),
      });
      // An activity that ignored its cancellation must not keep a stopped worker alive.
      process.exit();
    });
}
