import type { Command } from 'commander';
import type { Reviewed } from '../../client/review.js';
import { placeOf } from '../../core/pull/finding.js';
import { shortSha } from '../../core/words.js';
import { EXIT, type Io } from '../io.js';
import { settingsFrom } from '../setting-flags.js';
import { plain } from '../view/text.js';

const TITLES = { approved: 'Approved', rework: 'Needs rework', human: 'Needs a person', none: 'No verdict' };

export function review(program: Command, io: Io): void {
  program
    .command('review [pr]')
    .description('have an independent agent review the head, and post its verdict and label')
    .option('--agent <name>', 'auto, claude, codex, copilot or gemini')
    .option('--again', 'review a head that has its verdict already')
    .action(async (pr: string | undefined, flags: { again?: boolean }) => {
      process.exitCode = await io.withClient(async (togreen) => {
        const result = await togreen.review(pr, { settings: settingsFrom(flags), again: flags.again });
        io.result(result, () => reviewView(result));
        if (result.verdict === null) return EXIT.noVerdict;
        return result.verdict === 'approved' ? EXIT.done : EXIT.needsWork;
      });
    });
}

function reviewView({ head, verdict, reason, issues }: Reviewed): string {
  const lines = issues.map((issue) => `- ${placeOf(issue)}: ${issue.problem}\n  Fix: ${issue.fix}`);
  return plain(
    [`${TITLES[verdict ?? 'none']} at ${shortSha(head)}. ${reason ?? ''}`.trim(), ...lines].join('\n'),
  );
}
