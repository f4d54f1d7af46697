import type { Command } from 'commander';
import { addGroupFlags, type GroupFlags } from '../group-flags.js';
import type { Io } from '../io.js';
import { settingsFrom } from '../setting-flags.js';

const EXAMPLES = `
It exits 0 only when each pull request is approved, merged or handed to a person. Ctrl-C only detaches.

Examples:
  togreen drain acme/shop --merge squash
  togreen drain acme/shop --label dependencies --agents 4 --watch --detach`;

export function drain(program: Command, io: Io): void {
  addGroupFlags(program.command('drain <owner/repo>'))
    .description('review, rework and merge the labelled pull requests, oldest first')
    .option('--label <name>', 'the label of the queue (default: agent-roadmap)')
    .option('--watch', 'go on when the queue is empty')
    .addHelpText('after', EXAMPLES)
    .action(async (repository: string, flags: GroupFlags & { label?: string }) => {
      const { runGroup } = await import('../watch-group.js');
      const { label, agents, watch } = flags;
      const settings = { ...settingsFrom(flags), ...(label !== undefined && { labels: { queue: label } }) };
      process.exitCode = await runGroup(io, flags, {
        start: (togreen) => togreen.drain(repository, { settings, agents, watch }),
        cancel: (togreen) => togreen.cancelDrain(repository),
      });
    });
}
