import { keyOf } from '../../core/hash.js';
import { redact } from '../../core/redact.js';
import type { Fixed, FixOrder, Result, Worked } from '../../core/run/actions.js';
import { describeChange } from '../../core/triage/change.js';
import { listed } from '../../core/words.js';
import { packPatch, unpackPatch } from '../../workspace/packed-patch.js';
import { MOST_FILES } from '../../workspace/scope.js';
import { applyPatch, hasTree } from '../../workspace/trees.js';
import { type Context, recentReading } from '../context.js';
import { failureSentence, Workshop } from '../workshop.js';
import { attempt, type Attempt } from './attempt.js';
import { ciGoal } from './ci-goal.js';
import { conflictGoal } from './conflict-goal.js';
import { type Goal, needingApproval, type Assignment } from './goal.js';
import { reviewGoal } from './review-goal.js';

/** Of a packed patch, which has to pass through Temporal. */
const MOST_PATCH_CHARACTERS = 200_000;

/** Prepares one slice. Nothing leaves this machine: the patch goes back to the workflow. */
export async function fix(context: Context, order: FixOrder): Promise<Result<'fix'>> {
  const workshop = await Workshop.open(context);
  const assignment = { context, workshop, order };
  await workshop.clone.fetch(order.head);
  await workshop.proveSigning((await recentReading(context, order.head)).facts, order.head);
  const start = await startingTree(assignment);
  if (start === null) return { kind: 'stack_lost', costUsd: 0 };

  const goal = await goalOf(assignment, start);
  const result = await verifiedAttempt(assignment, goal);
  return result.kind === 'done' ? sliceOf(assignment, goal, result) : result;
}

async function startingTree({ workshop, order: { head, onto } }: Assignment): Promise<string | null> {
  const { git } = workshop.clone;
  if ('tree' in onto) return (await hasTree(git, onto.tree)) ? onto.tree : null;
  let tree = head;
  // One that no longer applies is found out, and made anew, when it is to be pushed.
  for (const { patch } of onto.slices) tree = (await applyPatch(git, tree, unpackPatch(patch))) ?? tree;
  return tree;
}

function goalOf(assignment: Assignment, start: string): Promise<Goal> {
  const { goal } = assignment.order;
  if (goal.kind === 'conflict') return conflictGoal(assignment, goal);
  return goal.kind === 'ci' ? ciGoal(assignment, start, goal.checks) : reviewGoal(assignment, start);
}

async function verifiedAttempt(assignment: Assignment, goal: Goal): Promise<Worked<Attempt>> {
  const { workshop, order } = assignment;
  const first = await attempt(assignment, goal);
  if (first.kind !== 'done' || first.changes.length === 0) return first;
  const failure = await workshop.verify(order.head, first.tree);
  if (!failure) return first;

  const before = order.goal.kind === 'review' ? await workshop.verify(order.head, goal.start) : null;
  if (before) {
    const reason = `verify fails without any fix, so none can be checked. ${failureSentence(before)}`;
    return { kind: 'refused', costUsd: first.costUsd, reason };
  }
  if (first.costUsd > 0 && first.costUsd >= order.budgetLeftUsd) {
    const reason = `The fix did not pass verify, and the budget is spent. ${failureSentence(failure)}`;
    return { kind: 'failed', costUsd: first.costUsd, reason };
  }
  const refused = {
    tree: first.tree,
    failure: `$ ${failure.command}\n${failure.output}`,
    spentUsd: first.costUsd,
  };
  const second = await attempt(assignment, goal, refused);
  const costUsd = first.costUsd + second.costUsd;
  if (second.kind === 'limited') return { ...second, costUsd };
  const isNew = second.kind === 'done' && second.changes.length > 0 && second.tree !== first.tree;
  const again = isNew ? await workshop.verify(order.head, second.tree) : failure;
  if (!again) return { ...second, costUsd };
  return {
    kind: 'refused',
    costUsd,
    reason: `The fix did not pass verify and was dropped. ${failureSentence(again)}`,
  };
}

function sliceOf(
  { order, context }: Assignment,
  goal: Goal,
  done: Attempt & { costUsd: number },
): Worked<Fixed> {
  const { costUsd, changes, unfixed, scope, tree } = done;
  if (changes.length === 0) return { kind: 'done', costUsd, slice: null, scores: {}, unfixed, leftOut: [] };
  const { patch, digest } = packPatch(done.patch);
  const text = done.patch.toString();
  if (patch.length > MOST_PATCH_CHARACTERS) {
    return { kind: 'refused', costUsd, reason: 'The fix is too large to keep: over 150 kB when compressed.' };
  }
  if (text.includes(context.access.token)) {
    return { kind: 'refused', costUsd, reason: 'The fix held the GitHub token, so it was dropped.' };
  }

  const files = [...scope.asked, ...scope.connected];
  const undone = files.filter((file) => order.undoneFiles.includes(file));
  const added = text.match(/^\+.*/gm)?.join('\n') ?? '';
  const reasons = [
    ...(scope.connected.length > 0 ? [`no finding names ${listed(scope.connected)}`] : []),
    ...(undone.length > 0 ? [`a person took back an earlier fix of ${listed(undone)}`] : []),
    ...(redact(added) === added ? [] : ['it adds something that looks like a secret']),
  ];
  const change = describeChange(text);
  const scores = Object.fromEntries(
    changes.map(({ id }) => [id, needingApproval(goal.score(id, change, text), reasons)]),
  );
  const slice = {
    key: keyOf(order.head, digest, ...changes.map(({ id }) => id)),
    kind: order.goal.kind,
    subject: goal.subject(changes.map(({ summary }) => summary)),
    merges: order.goal.kind === 'conflict' ? order.goal.tip : undefined,
    ...{ changes, patch, digest, tree },
  };
  return { kind: 'done', costUsd, slice, scores, unfixed, leftOut: scope.stray.slice(0, MOST_FILES) };
}
