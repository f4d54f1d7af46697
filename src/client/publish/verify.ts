import { runCommands } from '../../containment/index.js';
import type { CommandOutcome } from '../../core/publish/gate.js';
import { redact } from '../../core/redact.js';
import type { Plan } from './plan.js';
import type { Scratch } from './scratch.js';

/** Runs `setup` and then `verify`, up to the first command that fails. */
export async function verify(
  { settings, access, repo, tell }: Plan,
  scratch: Scratch,
): Promise<CommandOutcome[]> {
  if (settings.verify.length === 0) return [];
  const outcomes = (['setup', 'verify'] as const).flatMap((stage) =>
    settings[stage].map((command): CommandOutcome => ({ stage, command, outcome: 'not_run' })),
  );
  await scratch.withCheckout(async ({ path, gitDir, hide }) => {
    for (const step of outcomes) {
      tell(`Running ${step.stage}: ${redact(step.command)}`);
      const result = await runCommands([step.command], {
        ...{ cwd: path, gitDir, hide },
        network: step.stage === 'setup',
        passEnv: settings.passEnv,
        sandbox: settings.sandbox,
        timeoutMs: settings.wait.verify,
        env: access.env,
        signal: repo.signal,
      });
      step.outcome = result.ok ? 'passed' : 'failed';
      if (result.ok) continue;
      step.output = redact(result.output, [access.token]);
      break;
    }
  });
  return outcomes;
}
