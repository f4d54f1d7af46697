import { stripVTControlCharacters } from 'node:util';
import type { SandboxPolicy } from '../core/settings.js';
import { confine, probeBubblewrap } from './bubblewrap.js';
import { allowedEnvironment, secretsIn } from './environment.js';
import { describeFailure, runProcess } from './process.js';

export interface CommandOptions {
  /** The worktree. */
  cwd: string;
  gitDir: string;
  /** Without it a sandboxed command still has a loopback of its own. */
  network: boolean;
  passEnv: string[];
  sandbox: SandboxPolicy;
  /** For each command. */
  timeoutMs: number;
  signal?: AbortSignal;
  /** Folders to hide besides the user's home. */
  hide: string[];
  /** The environment to select from; by default this process's. */
  env?: NodeJS.ProcessEnv;
}

export type CommandsResult = { ok: true } | { ok: false; command: string; output: string };

/** Runs `setup` or `verify`: shell commands in order, up to the first that fails. Throws if cancelled. */
export async function runCommands(commands: string[], options: CommandOptions): Promise<CommandsResult> {
  if (commands.length === 0) return { ok: true };
  const { cwd, gitDir, network, passEnv, hide, timeoutMs, signal } = options;
  const allowed = allowedEnvironment(options.env ?? process.env, { network, pass: passEnv });
  const secrets = secretsIn(allowed, passEnv);
  const place = { worktree: cwd, gitDir, network, hide, writable: true, readable: [], keepHome: true };
  const shell = await confine({ argv: ['/bin/sh', '-c'], env: allowed }, options.sandbox, place);

  for (const command of commands) {
    const argv = [...shell.argv, `exec 2>&1; ${command}`];
    const result = await runProcess({ argv, env: shell.env, cwd, timeoutMs, signal, secrets });
    const failure = describeFailure(result, timeoutMs);
    if (failure === null) continue;
    const printed = stripVTControlCharacters(result.stdout + result.stderr).trimEnd();
    return { ok: false, command, output: `${printed}\nThe command ${failure}.`.trimStart() };
  }
  return { ok: true };
}

/** What `doctor` says about the sandbox. */
export async function describeContainment(
  policy: SandboxPolicy,
  env: NodeJS.ProcessEnv = process.env,
): Promise<{ inForce: boolean; detail: string }> {
  const unconfined = 'setup, verify and custom agents can use your files and the network';
  if (policy === 'off') return { inForce: false, detail: `\`sandbox: off\` is set, so ${unconfined}.` };
  const probe = await probeBubblewrap(env);
  if (probe.program !== null) {
    return {
      inForce: true,
      detail:
        'bubblewrap confines setup, verify and custom agents: your home folder is hidden, ' +
        'only the worktree is writable, and verify has no network.',
    };
  }
  const consequence =
    policy === 'required' ? '`sandbox: required` refuses to run setup, verify and custom agents' : unconfined;
  return { inForce: false, detail: `${probe.problem}, so ${consequence}.` };
}
