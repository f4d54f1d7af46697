import { runCommands } from '../../isolation/index.js';
import type { CommandOutcome } from '../../core/publish/readiness.js';
import { redact } from '../../core/redact.js';
import type { Plan } from './plan.js';
import type { CachedClone } from './cached-clone.js';

/** Runs `setup` and then `verify`, up to the first command that fails. */
export async function verify(
  { settings, access, repo, head, base, baseTip, isOwn, onProgress }: Plan,
  cached: CachedClone,
): Promise<CommandOutcome[]> {
  if (settings.verify.length === 0) return [];
  const outcomes = (['setup', 'verify'] as const).flatMap((stage) =>
    settings[stage].map((command): CommandOutcome => ({ stage, command, outcome: 'not_run' })),
  );
  await cached.withCheckout(async ({ worktree, path, gitDir, hide }) => {
    const gaps = await worktree.complete({ head, base: { name: base, tip: baseTip }, isOwn });
    for (const gap of gaps) onProgress(gap);
    for (const step of outcomes) {
      onProgress(`Running ${step.stage}: ${redact(step.command)}`);
      const result = await worktree.withSubmodules((readable) =>
        runCommands([step.command], {
          ...{ cwd: path, gitDir, hide, readable },
          network: step.stage === 'setup',
          passEnv: settings.passEnv,
          sandbox: settings.sandbox,
          timeoutMs: settings.wait.verify,
          env: access.env,
          signal: repo.signal,
        }),
      );
      step.outcome = result.ok ? 'passed' : 'failed';
      if (result.ok) continue;
      step.output = redact([result.output, ...gaps].join('\n'), [access.token]);
      break;
    }
  });
  return outcomes;
}
