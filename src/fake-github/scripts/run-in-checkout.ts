import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { gitEnvironment } from '../model/git.js';
import type { Repo } from '../model/repo.js';

/** Runs a shell command in a fresh checkout, with none of this process's environment but `PATH`. */
export async function runInCheckout(
  repo: Repo,
  sha: string,
  command: string,
): Promise<{ exitCode: number; output: string }> {
  const { signal } = repo.world.background;
  const home = await mkdtemp(join(repo.world.directory, '.runner-'));
  const cwd = join(home, repo.name);
  const options = { env: { ...gitEnvironment(), HOME: home, CI: 'true' }, extendEnv: false };
  try {
    await execa('git', ['clone', '--quiet', '--shared', '--no-checkout', repo.git.path, cwd], options);
    await execa('git', ['checkout', '--quiet', '--detach', sha], { ...options, cwd });
    signal.throwIfAborted();
    const shell = execa('sh', ['-c', `exec 2>&1\n${command}`], {
      ...options,
      cwd,
      stdin: 'ignore',
      detached: true,
      reject: false,
    });
    const endGroup = (): void => {
      try {
        if (shell.pid) process.kill(-shell.pid, 'SIGKILL');
      } catch {
        // The process group has ended already.
      }
    };
    signal.addEventListener('abort', endGroup);
    // Processes that the command leaves running are ended, since they would hold its output open.
    shell.once('exit', endGroup);
    const { exitCode = 1, stdout } = await shell;
    signal.removeEventListener('abort', endGroup);
    signal.throwIfAborted();
    return { exitCode, output: stdout };
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}
