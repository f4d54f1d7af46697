import type { Command } from 'commander';

/** Settings that change what a read of the pull request says. */
export function addReadingFlags(command: Command): Command {
  return command
    .option('--reviewers <list>', 'the bots to wait for: auto, none, or a list such as copilot,coderabbit')
    .option('--optional-reviewers <list>', 'bots that are read when they have spoken, never waited for')
    .option('--triage <policy>', 'standard, conservative, confirm or auto');
}

export function addRunFlags(command: Command): Command {
  const repeated = (value: string, earlier: string[] | undefined): string[] => [...(earlier ?? []), value];
  return addReadingFlags(command)
    .option('--max-rounds <n>', 'the most rounds that may push a fix')
    .option('--merge <method>', 'off, squash, merge or rebase')
    .option('--gate', 'have an independent agent review each head before it counts as green')
    .option('--poll <duration>', 'how often to read GitHub while waiting, such as 30s')
    .option('--agent <name>', 'auto, claude, codex, copilot, gemini or suggestions')
    .option('--min-severity <level>', 'nit, low, medium or high; milder findings are declined')
    .option('--threads <policy>', 'evidenced or never: when to resolve a thread')
    .option('--on-red-ci <policy>', 'fix or ask')
    .option('--verify <command>', 'must pass before a push; can be repeated', repeated);
}

const SETTINGS = [
  'reviewers',
  'optionalReviewers',
  'triage',
  'maxRounds',
  'merge',
  'gate',
  'agent',
  'minSeverity',
  'threads',
  'onRedCi',
  'verify',
];

/** The flags that were given, in the shape of the config file. */
export function settingsFrom(flags: Record<string, unknown>): Record<string, unknown> {
  const given = Object.entries(flags).filter(([name]) => SETTINGS.includes(name));
  return {
    ...Object.fromEntries(given),
    ...(flags.poll === undefined ? {} : { wait: { poll: flags.poll } }),
  };
}
