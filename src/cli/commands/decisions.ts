import { Argument, type Command } from 'commander';
import { TogreenError } from '../../core/errors.js';
import { type Tier, TIERS } from '../../core/pull/finding.js';
import { listed } from '../../core/words.js';
import type { Togreen } from '../../index.js';
import { EXIT, type Io } from '../io.js';

/** Defines the commands that decide on findings, such as `approve` and `reject`. */
export function decisions(program: Command, io: Io): void {
  const send = async (past: string, decide: (togreen: Togreen) => Promise<string[]>): Promise<void> => {
    process.exitCode = await io.withClient(async (togreen) => {
      const findings = await decide(togreen);
      io.result({ findings }, () => `${past} ${listed(findings, 20)}.`);
      return EXIT.done;
    });
  };
  const GUIDANCE = ['--guidance <text>', 'what the agent should do, or do differently'] as const;

  program
    .command('approve <pr> [finding...]')
    .description('accept prepared diffs and replies; <id>@<digest> accepts only that very one')
    .option('--all', 'accept all that wait now')
    .action((pr: string, findings: string[], { all = false }: { all?: boolean }) => {
      if (all === findings.length > 0)
        throw new TogreenError('Name the findings to approve, or pass --all, but not both.');
      return send('Approved', (togreen) => togreen.approve(pr, all ? 'all' : findings));
    });
  program
    .command('reject <pr> <finding...>')
    .description('settle findings as declined')
    .option('--reason <text>', 'goes into the reply')
    .action((pr: string, findings: string[], flags: { reason?: string }) =>
      send('Declined', (togreen) => togreen.reject(pr, findings, flags)),
    );
  program
    .command('done <pr> <finding...>')
    .description('settle findings as handled by hand')
    .option('--reason <text>', 'goes into the reply')
    .action((pr: string, findings: string[], flags: { reason?: string }) =>
      send('Settled', (togreen) => togreen.done(pr, findings, flags)),
    );
  program
    .command('retry <pr> <finding>')
    .description('have a finding fixed anew')
    .option(...GUIDANCE)
    .action((pr: string, finding: string, flags: { guidance?: string }) =>
      send('Retrying', (togreen) => togreen.retry(pr, finding, flags)),
    );
  program
    .command('retier <pr> <finding>')
    .addArgument(new Argument('<tier>').choices(TIERS))
    .description('move a finding to another tier')
    .option(...GUIDANCE)
    .action((pr: string, finding: string, tier: Tier, flags: { guidance?: string }) =>
      send(`Moved to ${tier}:`, (togreen) => togreen.retier(pr, finding, tier, flags)),
    );
}
