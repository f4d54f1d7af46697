import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { confine } from '../containment/bubblewrap.js';
import { allowedEnvironment, secretsIn } from '../containment/environment.js';
import { findProgram, realPathOf } from '../containment/paths.js';
import { describeFailure, runProcess } from '../containment/process.js';
import { TogreenError } from '../core/errors.js';
import { type Agent, type AgentContext, editsFiles, type Task } from './agent.js';
import { checkedAgent, excerpt, findJsonObject } from './answers.js';
import { withConfigurationAside } from './set-aside.js';
import { kindOf } from './worktree-path.js';

const LONGEST_ANSWER_BYTES = 4 * 1024 * 1024;

const envelope = z.object({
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
    const launch = await confine({ argv: [program, ...args], env: allowed }, context.sandbox, {
      ...context,
      network: true,
      writable: editsFiles(task),
      readable: [program, ...args].flatMap((word) => neededToRun(word, env.HOME ?? homedir())),
      keepHome: false,
    });
    const result = await withConfigurationAside(worktree, flaggedPaths(task), () =>
      runProcess({
        ...launch,
        cwd: worktree,
        input: `${JSON.stringify(requestFor(task, context))}\n`,
        secrets: secretsIn(allowed, passEnv),
        keepBytes: LONGEST_ANSWER_BYTES,
        timeoutMs,
        signal,
      }),
    );

    const reply = findJsonObject(result.stdout);
    const { unsupported = false, costUsd = 0 } = envelope.safeParse(reply).data ?? {};
    const failure = describeFailure(result, timeoutMs) ?? (reply === undefined ? 'printed no JSON' : null);
    if (failure === null)
      return unsupported ? { kind: 'unsupported', costUsd } : { kind: 'replied', reply, costUsd };
    const said = excerpt(`${result.stdout}\n${result.stderr}`);
    return { kind: 'failed', reason: `The agent ${failure}${said ? `: ${said}` : '.'}`, costUsd };
  });
}

function requestFor(task: Task, { pull, conventions, budgetLeftUsd }: AgentContext): object {
  return { ...task, pull, conventions, budgetLeftUsd };
}

/** A custom agent looks for a flagged file where the task says it is. */
function flaggedPaths(task: Task): string[] {
  if (task.task === 'resolve_conflicts') return task.files;
  return 'findings' in task ? task.findings.flatMap(({ path }) => path ?? []) : [];
}

/** For a word of the command that names a file: the file, its neighbours and the packages it may import. */
function neededToRun(word: string, home: string): string[] {
  const path = word.replace(/^--?[\w-]+=/, '');
  const real = isAbsolute(path) ? realPathOf(path) : null;
  if (real === null) return [];
  const folder = dirname(real);
  // Folders such as ~/.config hold other programs' credentials.
  const isShared = dirname(folder) === realPathOf(home) && basename(folder).startsWith('.');
  const neighbours = kindOf(real) === 'file' && !isShared ? [folder] : [];
  const packages = ancestorsOf(real).flatMap((at) => [join(at, 'node_modules'), join(at, 'package.json')]);
  return [path, ...neighbours, ...packages];
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestorsOf(parent)];
}
