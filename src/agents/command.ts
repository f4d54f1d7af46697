import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { runConfined } from '../isolation/bubblewrap.js';
import { allowedEnvironment, secretsIn } from '../isolation/environment.js';
import { findProgram, realPathOf } from '../isolation/paths.js';
import { describeFailure } from '../isolation/process.js';
import { TogreenError } from '../core/errors.js';
import { type Agent, type AgentContext, editsFiles, type Task } from './agent.js';
import { checkedAgent, excerpt, findJsonObject } from './answers.js';
import { withConfigurationAside } from './set-aside.js';
import { kindOf } from './worktree-path.js';

const LONGEST_ANSWER_BYTES = 4 * 1024 * 1024;

const commonFields = z.object({
  unsupported: z.boolean().catch(false),
  costUsd: z.number().nonnegative().catch(0),
});

/** A program of the operator's that reads one JSON task on stdin and prints one JSON answer. */
export function commandAgent([name = '', ...args]: string[], env: NodeJS.ProcessEnv): Agent {
  const program = findProgram(name, env);
  if (program === null) {
    throw new TogreenError(
      `The agent's program "${name}" was not found, or is not executable. ` +
        'In `agent.command`, give a name on PATH or an absolute path.',
    );
  }
  return checkedAgent('command', async (task, context) => {
    const { worktree, timeoutMs, signal, passEnv = [] } = context;
    const allowed = allowedEnvironment(env, { network: true, pass: passEnv });
    const confinement = {
      ...context,
      network: true,
      writable: editsFiles(task),
      readable: [program, ...args].flatMap((word) => pathsNeededToRun(word, env.HOME ?? homedir())),
      keepHome: false,
      workerEnv: env,
    };
    const request = {
      argv: [program, ...args],
      env: allowed,
      cwd: worktree,
      input: `${JSON.stringify(requestFor(task, context))}\n`,
      secrets: secretsIn(allowed, passEnv),
      keepBytes: LONGEST_ANSWER_BYTES,
      timeoutMs,
      signal,
    };
    const result = await withConfigurationAside(worktree, flaggedPaths(task), () =>
      runConfined(request, context.sandbox, confinement),
    );

    const reply = findJsonObject(result.stdout);
    const { unsupported = false, costUsd = 0 } = commonFields.safeParse(reply).data ?? {};
    const failure = describeFailure(result, timeoutMs) ?? (reply === undefined ? 'printed no JSON' : null);
    if (failure === null)
      return unsupported ? { kind: 'unsupported', costUsd } : { kind: 'replied', reply, costUsd };
    const lastOutput = excerpt(`${result.stdout}\n${result.stderr}`);
    return { kind: 'failed', reason: `The agent ${failure}${lastOutput ? `: ${lastOutput}` : '.'}`, costUsd };
  });
}

function requestFor(task: Task, { pull, conventions, budgetLeftUsd }: AgentContext): object {
  return { ...task, pull, conventions, budgetLeftUsd };
}

/**
 * Returns the files that the task is about. They are not moved aside, because a custom agent looks for them at
 * these paths.
 */
function flaggedPaths(task: Task): string[] {
  if (task.task === 'resolve_conflicts') return task.files;
  return 'findings' in task ? task.findings.flatMap(({ path }) => path ?? []) : [];
}

/**
 * If a word of the command names a file, returns what must be readable to run it: the file, its folder and its
 * packages.
 */
function pathsNeededToRun(word: string, home: string): string[] {
  const path = word.replace(/^--?[\w-]+=/, '');
  const real = isAbsolute(path) ? realPathOf(path) : null;
  if (real === null) return [];
  const folder = dirname(real);
  // Folders such as ~/.config hold other programs' credentials.
  const isShared = dirname(folder) === realPathOf(home) && basename(folder).startsWith('.');
  const ownFolder = kindOf(real) === 'file' && !isShared ? [folder] : [];
  const packages = ancestorsOf(real).flatMap((at) => [join(at, 'node_modules'), join(at, 'package.json')]);
  return [path, ...ownFolder, ...packages];
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}
