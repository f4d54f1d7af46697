import { join } from 'node:path';
import { execa } from 'execa';
import { DEFAULT_SETTINGS } from '../../dist/core/settings.js';
import { markedLines } from '../support/marked-lines.js';
import { barrier, eventually } from '../support/waiting.js';
import { workflowIdFor } from '../support/workflows.js';
import { scriptCi, scriptCopilot } from '../support/world.js';
import { buildFirstRelease } from './builds.js';
import { withClient } from './histories.js';

/**
 * Lets release 0.1.0 start the world's service and get some work under way. The world's own client must not have been
 * used yet, since its first call replaces the worker, and that is the upgrade.
 */
export async function startOnFirstRelease(world) {
  const cli = join(await buildFirstRelease(), 'dist/cli/main.js');
  const options = { cwd: world.directory, env: world.env, extendEnv: false, stdin: 'ignore' } as const;
  const togreen = (...args) => execa(process.execPath, [cli, ...args, '--detach'], options);

  const [approved, cancelled] = ['old-approved', 'old-cancelled'].map((name) => openFlagged(world, name));
  for (const { url } of [approved, cancelled]) await togreen('drive', url, '--triage', 'confirm');

  const repo = world.createRepo({ name: 'old-queue' });
  const ci = barrier();
  scriptCi(repo, { run: () => ci.passed.then(() => true) });
  scriptCopilot(repo, { review: () => [] });
  world.agent.script(repo, { review: () => ({ issues: [] }) });
  const queued = repo.openPull({ labels: [DEFAULT_SETTINGS.labels.queue] });
  await togreen('drain', repo.fullName, '--merge', 'squash');

  const before = await withClient(world, async (client) => {
    const statusWhen = (pull, wanted) =>
      eventually(
        // The run may not have started yet, and a busy worker may not answer in time.
        () => client.workflow.getHandle(workflowIdFor(pull)).query('status').catch(String),
        ({ state }) => state === wanted,
      );
    await statusWhen(queued, 'waiting');
    await statusWhen(cancelled, 'needs_human');
    return statusWhen(approved, 'needs_human');
  });
  return { approved, cancelled, queued, before, passCi: ci.open };
}

/** A pull request with one finding, whose assessment costs $0.25 and whose fix costs $0.50. */
function openFlagged(world, name) {
  const repo = world.createRepo({ name });
  const { assess, fix } = world.agent.defaults;
  scriptCi(repo, { run: () => true });
  scriptCopilot(repo, { review: markedLines });
  world.agent.script(repo, {
    assess: (task) => ({ ...assess(task), costUsd: 0.25 }),
    fix: (task, tree) => ({ ...fix(task, tree), costUsd: 0.5 }),
  });
  return repo.openPull({ files: { 'a.txt': 'BUG\n' } });
}
