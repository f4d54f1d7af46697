import type { Command } from 'commander';
import { FINISHED } from '../../core/run/step.js';
import type { RunStatus, Togreen } from '../../index.js';
import { EXIT, type ExitCode, type Io } from '../io.js';
import { approvalView, awaitedIn, statusView } from '../view/status.js';

export function status(program: Command, io: Io): void {
  program
    .command('status [pr]')
    .description('one run with its findings, and the diffs that wait for approval')
    .action(async (pr: string | undefined) => {
      process.exitCode = await io.withClient(async (togreen) =>
        printStatus(togreen, io, pr, await togreen.status(pr)),
      );
    });
}

/** In JSON, a finding that waits for approval carries its diff. */
export async function printStatus(
  togreen: Togreen,
  io: Io,
  pr: string | undefined,
  run: RunStatus,
): Promise<ExitCode> {
  const diffs = new Map<string, string>();
  for (const { id, digest } of FINISHED.includes(run.state) ? [] : awaitedIn(run)) {
    diffs.set(id, (await togreen.diff(pr, digest)) ?? '');
  }
  const findings = run.findings.map((finding) => ({ ...finding, diff: diffs.get(finding.id) }));
  io.result({ ...run, findings }, () => {
    const approvals = findings.flatMap(({ diff, ...finding }) => {
      const command = `togreen approve ${run.url ?? pr ?? '<pr>'} ${finding.id}@${finding.digest ?? ''}`;
      return diff === undefined
        ? []
        : `${approvalView(finding, diff)}\nTo accept exactly this diff: ${command}`;
    });
    return [statusView(run, io.columns), ...approvals].join('\n\n');
  });
  return exitCodeOfState(run);
}

function exitCodeOfState({ state }: RunStatus): ExitCode {
  if (state === 'green' || state === 'merged') return EXIT.done;
  return state === 'waiting' || state === 'working' ? EXIT.noVerdict : EXIT.needsWork;
}
