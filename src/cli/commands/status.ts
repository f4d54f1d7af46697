import type { Command } from 'commander';
import { FINISHED } from '../../core/run/step.js';
import type { RunStatus, Togreen } from '../../index.js';
import { EXIT, type ExitCode, type Io } from '../io.js';
import { approvalView, replyView, waitingForApproval, waitingReplies, statusView } from '../view/status.js';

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
  for (const { id, digest } of FINISHED.includes(run.state) ? [] : waitingForApproval(run)) {
    const diff = await togreen.diff(pr, digest);
    if (diff !== null) diffs.set(id, diff);
  }
  const findings = run.findings.map((finding) => ({ ...finding, diff: diffs.get(finding.id) }));
  io.result({ ...run, findings }, () => {
    const approvals = findings.flatMap(({ diff, ...finding }) => {
      const command = `togreen approve ${run.url ?? pr ?? '<pr>'} ${finding.id}@${finding.digest ?? ''}`;
      return diff === undefined
        ? []
        : `${approvalView(finding, diff)}\nTo accept exactly this diff: ${command}`;
    });
    const pull = run.url ?? pr ?? '<pr>';
    const replies = waitingReplies(run).map((finding) =>
      [
        replyView(finding),
        `To send it: togreen approve ${pull} ${finding.id}@${finding.reply.digest}`,
        `To decline in your own words: togreen reject ${pull} ${finding.id} --reason "…"`,
        `To have it fixed: togreen retry ${pull} ${finding.id}`,
      ].join('\n'),
    );
    return [statusView(run, io.columns), ...approvals, ...replies].join('\n\n');
  });
  return exitCodeOfState(run);
}

function exitCodeOfState({ state }: RunStatus): ExitCode {
  if (state === 'green' || state === 'merged') return EXIT.done;
  return state === 'waiting' || state === 'working' ? EXIT.noVerdict : EXIT.needsWork;
}
