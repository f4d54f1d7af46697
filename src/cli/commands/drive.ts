import type { Command } from 'commander';
import type { Togreen } from '../../index.js';
import { EXIT, type ExitCode, type Io } from '../io.js';
import { addRunFlags, settingsFrom } from '../setting-flags.js';
import { printStatus } from './status.js';

const EXAMPLES = `
Ctrl-C only detaches. Without a terminal it exits 1 when a person is needed, and the run keeps waiting.

Examples:
  togreen drive
  togreen drive acme/shop#12 --reviewers copilot,coderabbit --verify "npm test"
  togreen drive https://github.com/acme/shop/pull/12 --merge squash --detach`;

type Flags = Record<string, unknown> & { detach?: boolean };

export function drive(program: Command, io: Io): void {
  addRunFlags(program.command('drive [pr]'))
    .description('start the run, or join the one under way, and follow it live')
    .option('--detach', 'return at once')
    .addHelpText('after', EXAMPLES)
    .action(async (pr: string | undefined, flags: Flags) => {
      process.exitCode = await io.withClient((togreen) => driveAndWatch(togreen, io, pr, flags));
    });
}

export async function driveAndWatch(
  togreen: Togreen,
  io: Io,
  pr: string | undefined,
  flags: Flags,
): Promise<ExitCode> {
  const { pull, joined, uiUrl, status } = await togreen.drive(pr, { settings: settingsFrom(flags) });
  io.progress(
    `${joined ? 'Joined the run for' : 'Driving'} ${pull}.${uiUrl ? ` Temporal UI: ${uiUrl}` : ''}`,
  );
  if (flags.detach) {
    io.result(
      { ...status, uiUrl },
      () => `It goes on in the background. \`togreen status ${pull}\` shows how far it is.`,
    );
    return EXIT.done;
  }
  const { watch } = await import('../watch.js');
  return printStatus(togreen, io, pull, await watch(togreen, io, pull));
}
