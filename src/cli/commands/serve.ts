import { type Command, InvalidArgumentError } from 'commander';
import type { Io } from '../io.js';

const DEFAULT_PORT = 8787;
const HIGHEST_PORT = 65_535;

const VARIABLES = `
Environment:
  TOGREEN_WEBHOOK_SECRET  turns on POST /webhooks/github, and verifies it
  TOGREEN_API_TOKEN       turns on the API under /v1, as its bearer token`;

export function serve(program: Command, io: Io): void {
  program
    .command('serve')
    .description("take GitHub's webhooks, and serve the HTTP API, health and metrics")
    .option('--port <n>', 'the port; 0 takes a free one', portOf, DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', hostOf, '127.0.0.1')
    .addHelpText('after', VARIABLES)
    .action(async (place: { port: number; host: string }) => {
      const { startServer } = await import('../../server/index.js');
      const onProgress = (line: string): void => io.progress(line);
      const server = await startServer({ env: process.env, cwd: process.cwd(), onProgress }, place);
      const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
      if (!server.hasWebhooks) io.progress('Webhooks are off, since TOGREEN_WEBHOOK_SECRET is not set.');
      io.result({ url: server.url }, () => `Serving on ${server.url}. Ctrl-C stops.`);
      await stopped;
      await server.close();
      // Exit without waiting for nudges that are not sent yet, since the runs also poll GitHub.
      process.exit();
    });
}

function portOf(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= HIGHEST_PORT) return Number(text);
  throw new InvalidArgumentError(`Use a number from 0 to ${HIGHEST_PORT}.`);
}

/** Refuses an empty host, as from an unset shell variable, since Node would then listen on every address. */
function hostOf(text: string): string {
  if (text.trim() !== '') return text;
  throw new InvalidArgumentError('Name an address, such as 0.0.0.0.');
}
