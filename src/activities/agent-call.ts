import type { Answer, Task, TaskFinding, TaskName } from '../agents/agent.js';
import { chooseAgent } from '../agents/index.js';
import type { Finding } from '../core/finding.js';
import { redact } from '../core/redact.js';
import type { AgentWork, Subject, Worked } from '../core/run/actions.js';
import type { Reading } from '../core/take-snapshot.js';
import { oneLine, shorten } from '../core/words.js';
import { readDefaultBranchFile } from '../github/files.js';
import { type Context, recentReading, repoKey } from './context.js';
import type { Workshop } from './workshop.js';

const CONVENTION_FILES = ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md', 'CONTRIBUTING.md'];
const MOST_CONVENTIONS = 20_000;

const CANNOT: Partial<Record<TaskName, string>> = {
  assess: 'assess findings',
  fix: 'fix findings',
  fix_ci: 'fix CI',
  resolve_conflicts: 'resolve conflicts',
  sweep: 'make a sweep',
};

/** One call of the agent, in the worktree as it is checked out. */
export async function callAgent<Name extends TaskName>(
  context: Context,
  workshop: Workshop,
  { head, budgetLeftUsd }: AgentWork,
  task: Task<Name>,
): Promise<Worked<{ answer: Answer<Name> }>> {
  const { settings, access, signal } = context;
  const { clone, worktree } = workshop;
  const agent = await chooseAgent(settings.agent, access.env);
  const { pull } = (await recentReading(context, head)).facts;
  const result = await agent.run(task, {
    worktree: worktree.path,
    gitDir: clone.git.place.gitDir,
    pull: { title: pull.title, description: pull.body },
    conventions: await conventionsOf(context),
    readAt: (commit, path) => clone.readAt(commit, path),
    sandbox: settings.sandbox,
    hide: workshop.hidden,
    passEnv: settings.passEnv,
    timeoutMs: settings.wait.agent,
    budgetLeftUsd,
    signal,
  });
  const { costUsd } = result;
  switch (result.kind) {
    case 'answered':
      return { kind: 'done', costUsd, answer: result.answer };
    case 'unsupported':
      return {
        kind: 'refused',
        costUsd,
        reason: `The agent (${agent.name}) cannot ${CANNOT[task.task] ?? task.task}.`,
      };
    default:
      return { ...result, reason: agentText(context, result.reason) };
  }
}

/** What an agent wrote, fit to enter history. */
export function agentText({ access }: Context, text: string): string {
  return oneLine(redact(text, [access.token]), 1000);
}

/** The whole finding. One whose review was edited away has only the text that the ledger kept. */
export function findingOf({ findings }: Reading, { finding, text }: Subject): Finding {
  const origin = { commit: finding.commit, startLine: null, line: finding.line };
  const remembered = { ...finding, body: text ?? finding.title, origin, suggestion: null, replies: [] };
  return findings.find(({ id }) => id === finding.id) ?? remembered;
}

export function taskFinding(reading: Reading, subject: Subject): TaskFinding {
  const { id, path, line, body, origin, suggestion } = findingOf(reading, subject);
  return { id, path, line, body, origin, suggestion, guidance: subject.guidance };
}

function conventionsOf(context: Context): Promise<string> {
  return context.memory.conventions.obtain(repoKey(context), async () => {
    const file = await readDefaultBranchFile(context.pull, CONVENTION_FILES);
    return shorten(file?.text ?? '', MOST_CONVENTIONS);
  });
}
