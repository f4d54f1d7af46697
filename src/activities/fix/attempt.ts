import type { Task } from '../../agents/agent.js';
import type { Worked } from '../../core/run/actions.js';
import type { Slice } from '../../core/run/ledger.js';
import { MOST_FILES, type Scope } from '../../workspace/scope.js';
import { applyPatch, changedFiles, patchBetween } from '../../workspace/trees.js';
import { agentText, callAgent } from '../agent-call.js';
import { failureSentence } from '../workshop.js';
import type { EditTask, Goal, Assignment } from './goal.js';

/** What an agent really changed, less what nobody asked for. */
export interface Attempt {
  changes: Slice['changes'];
  unfixed: Record<string, string>;
  scope: Scope;
  patch: Buffer;
  tree: string;
}

/** An attempt that `verify` refused, which the agent gets back once. */
export interface Refused {
  tree: string;
  failure: string;
  spentUsd: number;
}

export async function attempt(
  assignment: Assignment,
  goal: Goal,
  refused?: Refused,
): Promise<Worked<Attempt>> {
  const { context, workshop, order } = assignment;
  const { git } = workshop.clone;
  const ids = order.subjects.map(({ finding }) => finding.id);
  if (goal.task === null) {
    const changes = ids.map((id) => ({
      id,
      outcome: 'fixed' as const,
      summary: 'git merged it with no conflict.',
    }));
    const scope = { asked: [], connected: [], stray: [] };
    return {
      kind: 'done',
      costUsd: 0,
      changes,
      unfixed: {},
      scope,
      patch: Buffer.alloc(0),
      tree: goal.start,
    };
  }

  const start = await workshop.checkOut(order.head, goal.start);
  // Conflict markers break a setup, and a broken setup can be the very thing that fails in CI.
  const broken = order.goal.kind === 'conflict' ? null : await workshop.setUp(goal.start);
  if (broken && order.goal.kind === 'review')
    return { kind: 'refused', costUsd: 0, reason: `Setup fails without any fix: ${failureSentence(broken)}` };
  if (refused ?? broken) await workshop.worktree.overlay(refused?.tree ?? goal.start);

  const task = { ...goal.task, previousFailure: refused?.failure } as Task<EditTask>;
  const work = { ...order, budgetLeftUsd: order.budgetLeftUsd - (refused?.spentUsd ?? 0) };
  const result = await callAgent<EditTask>(context, workshop, work, task);
  if (result.kind !== 'done') return result;
  const { costUsd, answer } = result;
  const failed = (reason: string): Worked<Attempt> => ({ kind: 'failed', costUsd, reason });
  if ((await workshop.worktree.head()) !== start)
    return failed('The agent made a commit of its own, which it must not.');

  const claims =
    'findings' in answer ? answer.findings : ids.map((id) => ({ id, outcome: 'fixed' as const, ...answer }));
  const changes: Attempt['changes'] = [];
  const unfixed: Attempt['unfixed'] = {};
  for (const { id, outcome, summary } of claims) {
    if (outcome === 'failed') unfixed[id] = agentText(context, `It could not be fixed: ${summary}`);
    else changes.push({ id, outcome, summary: agentText(context, summary) });
  }

  const edited = await workshop.worktree.tree();
  const scope = await goal.scope(edited, await changedFiles(git, goal.start, edited));
  const files = [...scope.asked, ...scope.connected];
  if (files.length > MOST_FILES)
    return failed(`The agent changed ${files.length} files, and one fix may change ${MOST_FILES}.`);
  const patch = await patchBetween(git, goal.start, edited, files);
  const tree = scope.stray.length === 0 ? edited : await applyPatch(git, goal.start, patch);
  if (tree === null) return failed('The edits that were asked for cannot be told from the rest.');
  const doubt = changes.length > 0 ? await goal.doubt(tree, files, changes) : null;
  return doubt === null ? { kind: 'done', costUsd, changes, unfixed, scope, patch, tree } : failed(doubt);
}
