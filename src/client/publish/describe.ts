import type { Task } from '../../agents/agent.js';
import { TogreenError } from '../../core/errors.js';
import { keyOf } from '../../core/hash.js';
import type { Account } from '../../core/publish/account.js';
import { checkCitations, type LineCounts } from '../../core/publish/citations.js';
import { evidenceOf, missingEvidence } from '../../core/publish/evidence.js';
import type { Proposal } from '../../core/publish/proposal.js';
import { peoplesText, type Region, sourceOf } from '../../core/publish/regions.js';
import { summaryOf, titleOf } from '../../core/publish/summary.js';
import { redact } from '../../core/redact.js';
import { unique } from '../../core/words.js';
import { readLinkedIssues } from '../../inspect/linked-issues.js';
import type { Plan } from './plan.js';
import type { Scratch } from './scratch.js';

export interface Description {
  title: string;
  /** Empty when the pull request holds complete evidence for this very change. */
  regions: Region[];
  missingEvidence: string[];
}

export async function describe(plan: Plan, scratch: Scratch): Promise<Description> {
  const { existing, template } = plan;
  const proposal = await scratch.readProposal();
  const { head, mergeBase, diff, files, commits } = proposal;
  const written = peoplesText(existing?.body ?? '');
  const issue = await readLinkedIssues(
    plan.repo,
    [written, ...commits.map(({ message }) => message)].join('\n'),
  );
  // A model never says the same twice, so it is not asked the same twice.
  const source = keyOf(head, mergeBase, issue);
  if (existing && sourceOf(existing.body, 'evidence') === source) {
    return { title: existing.title, regions: [], missingEvidence: [] };
  }

  const pull = { title: existing?.title ?? titleOf(proposal, null), description: written };
  const paths = files.map(({ path }) => path);
  const told = await askAgent(plan, scratch, pull, {
    task: 'describe',
    diff,
    files: paths,
    commits,
    issue,
    template,
  });
  const account = told && checkCitations(told, files, await countLines(scratch, proposal, told));
  const missing = missingEvidence(proposal, account);
  return {
    title: titleOf(proposal, account),
    regions: [
      { name: 'summary', text: summaryOf(proposal, account, template) },
      {
        name: 'evidence',
        text: evidenceOf(proposal, account),
        source: missing.length === 0 ? source : undefined,
      },
    ],
    missingEvidence: missing,
  };
}

/** Null if it gives no account. The branch is pushed by now, so that must not keep the draft from opening. */
async function askAgent(
  { agent, settings, access, repo, tell }: Plan,
  scratch: Scratch,
  pull: { title: string; description: string },
  task: Task<'describe'>,
): Promise<Account | null> {
  tell(`Describing the change (agent: ${agent.name}).`);
  const result = await scratch
    .withCheckout(({ path, gitDir, hide }) =>
      agent.run(task, {
        ...{ worktree: path, gitDir, hide, pull },
        conventions: '',
        readAt: (commit, file) => scratch.clone.readAt(commit, file),
        sandbox: settings.sandbox,
        passEnv: settings.passEnv,
        timeoutMs: settings.wait.agent,
        budgetLeftUsd: settings.budget.usd,
        signal: repo.signal ?? new AbortController().signal,
      }),
    )
    .catch((error: unknown) => {
      if (error instanceof TogreenError) return { kind: 'failed' as const, reason: error.message };
      throw error;
    });
  if (result.kind === 'answered') return result.answer;
  const reason =
    result.kind === 'unsupported'
      ? 'This agent writes none; set another `agent` for the full evidence.'
      : result.reason;
  tell(`The description comes from the diff alone. ${redact(reason, [access.token])}`);
  return null;
}

async function countLines(
  { clone }: Scratch,
  { head }: Proposal,
  { criteria }: Account,
): Promise<LineCounts> {
  const counts = new Map<string, number>();
  const paths = unique(criteria.flatMap(({ tested }) => tested.map(({ path }) => path)));
  for (const path of paths.filter((cited) => !cited.includes('\0'))) {
    const content = await clone.readAt(head, path);
    if (content !== null) counts.set(path, content.toString().trimEnd().split('\n').length);
  }
  return counts;
}
