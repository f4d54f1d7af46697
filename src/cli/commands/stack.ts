import type { Command } from 'commander';
import { addGroupFlags, type GroupFlags } from '../group-flags.js';
import type { Io } from '../io.js';
import { settingsFrom } from '../setting-flags.js';

const EXAMPLES = `
Name any pull request of the stack. Ctrl-C only detaches.

Examples:
  togreen stack
  togreen stack acme/shop#12 --merge squash`;

export function stack(program: Command, io: Io): void {
  addGroupFlags(program.command('stack [pr]'))
    .description('drive every pull request of a stack, and land it from the bottom')
    .addHelpText('after', EXAMPLES)
    .action(async (pr: string | undefined, flags: GroupFlags) => {
      const { runGroup } = await import('../watch-group.js');
      process.exitCode = await runGroup(io, flags, {
        start: (togreen) => togreen.stack(pr, { settings: settingsFrom(flags), agents: flags.agents }),
        cancel: (togreen) => togreen.cancelStack(pr),
      });
    });
}
