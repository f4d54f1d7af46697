import { counted, shortSha } from '../words.js';
import { bullets, commandSpan, paragraphs } from './markdown.js';

export interface CommandOutcome {
  stage: 'setup' | 'verify';
  command: string;
  outcome: 'passed' | 'failed' | 'not_run';
  /** The end of what a failed command printed. It never goes into the description. */
  output?: string;
}

export interface ReadinessBlocker {
  kind: 'command_failed' | 'no_verify' | 'dirty_worktree' | 'head_moved' | 'missing_evidence';
  detail: string;
}

/** What the readiness check found. That check tells whether `togreen publish` may mark a draft as ready for review. */
export interface ReadinessFacts {
  /** The commit that the commands ran on. */
  head: string;
  commands: CommandOutcome[];
  /** This and the next two fields are read after the commands have ended. */
  localHead: string;
  remoteHead: string | null;
  uncommittedPaths: number;
  missingEvidence: string[];
}

const HEADING = '## Readiness';
const LONGEST_LIST = 6000;
const OUTCOMES = { passed: 'passed', failed: '**failed**', not_run: 'not run' };

export function blockersOf(facts: ReadinessFacts): ReadinessBlocker[] {
  const { head, commands, localHead, remoteHead, uncommittedPaths, missingEvidence } = facts;
  const failed = commands.find(({ outcome }) => outcome === 'failed');
  const details: Record<ReadinessBlocker['kind'], string | false> = {
    command_failed:
      failed !== undefined && `The ${failed.stage} command ${commandSpan(failed.command)} failed.`,
    no_verify:
      !commands.some(({ stage }) => stage === 'verify') &&
      'Nothing was verified. Set `verify` in .github/togreen.yml, or pass `--verify`.',
    dirty_worktree:
      uncommittedPaths > 0 &&
      `The author's worktree has ${counted(uncommittedPaths, 'uncommitted path')}. Commit, stash or ignore what is left.`,
    head_moved:
      (remoteHead !== head || localHead !== head) &&
      `The ${remoteHead === head ? 'local' : 'remote'} branch moved while ${shortSha(head)} was being verified.`,
    missing_evidence: missingEvidence.length > 0 && `Evidence is missing: ${missingEvidence.join('; ')}.`,
  };
  return Object.entries(details).flatMap(([kind, detail]) =>
    detail === false ? [] : { kind: kind as ReadinessBlocker['kind'], detail },
  );
}

export function readinessTextOf(facts: ReadinessFacts): string {
  const { head, commands, remoteHead, uncommittedPaths } = facts;
  const blockers = blockersOf(facts).map(({ detail }) => detail);
  const checks = [
    `Verified head, in a fresh checkout: ${head}`,
    `Remote head: ${remoteHead === head ? 'the same' : (remoteHead ?? 'deleted')}`,
    `Worktree: ${uncommittedPaths === 0 ? 'clean' : 'not clean'}`,
    ...commands.map(
      ({ stage, command, outcome }) => `${stage} ${commandSpan(command)}: ${OUTCOMES[outcome]}`,
    ),
  ];
  return paragraphs([
    HEADING,
    `**The local gate ${blockers.length === 0 ? 'passed' : 'is blocked'} at ${shortSha(head)}.**`,
    ...blockers,
    bullets(checks, LONGEST_LIST),
  ]);
}

/** The text that a new draft starts with. It stays there if the readiness check is interrupted. */
export function unfinishedReadinessText(head: string): string {
  return paragraphs([HEADING, `**The local gate has not finished at ${shortSha(head)}.**`]);
}
