import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { allowedEnvironment, secretsIn } from '../../isolation/environment.js';
import { removeNestedRepositories } from '../../isolation/nested-repositories.js';
import { searchPath } from '../../isolation/paths.js';
import { describeFailure, type ProcessResult, runProcess } from '../../isolation/process.js';
import { type Agent, editsFiles } from '../agent.js';
import { answerSchema, type Attempt, checkedAgent } from '../answers.js';
import { writePrompt } from '../prompts/index.js';
import { withConfigurationAside } from '../set-aside.js';
import { diagnose } from './cli-errors.js';
import type { CliResult, Vendor } from './vendor.js';

/** A CLI needs these variables to find its stored login, also in the desktop's keyring. */
const LOGIN_LOCATION_VARIABLES =
  /^(XDG_((CONFIG|DATA|STATE|CACHE)_HOME|RUNTIME_DIR)|DBUS_SESSION_BUS_ADDRESS)$/;
const SECRET = /(KEY|TOKEN|SECRET|HEADERS|BEDROCK)$/;
const KEEP_BYTES = 8 * 1024 * 1024;

/** Runs a vendor's CLI with the user's own login, and without the repository's configuration. */
export function vendorAgent(vendor: Vendor, program: string, source: NodeJS.ProcessEnv): Agent {
  return checkedAgent(vendor.name, async (task, context) => {
    const { worktree, gitDir, budgetLeftUsd, timeoutMs, signal } = context;
    const pass = Object.keys(source).filter(
      (name) => vendor.variables.test(name) || LOGIN_LOCATION_VARIABLES.test(name),
    );
    // The CLI starts in the worktree and outside any sandbox, where a relative `PATH` entry would find the branch's `node`.
    const PATH = searchPath(source).join(delimiter);
    const env = allowedEnvironment({ ...source, PATH }, { network: true, pass });
    const secrets = secretsIn(
      env,
      pass.filter((name) => SECRET.test(name)),
    );
    const scratch = await mkdtemp(join(tmpdir(), 'togreen-agent-'));
    try {
      const plan = await vendor.plan({
        program,
        env,
        home: env.HOME ?? homedir(),
        worktree,
        gitDir,
        mayEdit: editsFiles(task),
        schema: answerSchema(task),
        budgetLeftUsd,
        signal,
        async scratchFile(name, content) {
          await writeFile(join(scratch, name), content, { mode: 0o600 });
          return join(scratch, name);
        },
      });
      const result = await withConfigurationAside(worktree, [], async (aside) =>
        runProcess({
          argv: [program, ...plan.args],
          cwd: worktree,
          env,
          input: await writePrompt(task, context, aside),
          keepBytes: KEEP_BYTES,
          secrets,
          timeoutMs,
          signal,
        }),
      );
      return attemptFrom(vendor, result, plan.read(result.stdout), timeoutMs);
    } finally {
      await rm(scratch, { recursive: true, force: true });
      if (editsFiles(task)) await removeNestedRepositories(worktree, env);
    }
  });
}

function attemptFrom(vendor: Vendor, result: ProcessResult, report: CliResult, timeoutMs: number): Attempt {
  const { reply, error, costUsd = 0 } = report;
  const failure = describeFailure(result, timeoutMs);
  if (failure === null && error === undefined) {
    if (reply !== undefined) return { kind: 'replied', reply, costUsd };
    return { kind: 'failed', reason: `${vendor.title} ended without an answer in JSON.`, costUsd };
  }
  if (result.timedOut) return { kind: 'failed', reason: `${vendor.title} ${failure ?? ''}.`, costUsd };
  const errorText = error ?? `${result.stderr.slice(-2000)} (it ${failure ?? ''})`;
  return diagnose(vendor, errorText, report, Date.now());
}
