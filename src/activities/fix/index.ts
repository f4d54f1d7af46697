import { keyOf } from '../../core/hash.js';
import { redact } from '../../core/redact.js';
import type { FixResult, FixRequest, Result, PaidResult } from '../../core/run/actions.js';
import { describeChange } from '../../core/triage/change.js';
import { listed } from '../../core/words.js';
import { packPatch } from '../../git/packed-patch.js';
import { MOST_FILES } from '../../git/scope.js';
import { agentText, hasText, TEXT_IS_GONE } from '../agent-call.js';
import { type Context, recentReading } from '../context.js';
import { Checkout } from '../checkout.js';
import { attempt, type Attempt } from './attempt.js';
import { ciGoal } from './ci-goal.js';
import { conflictGoal } from './conflict-goal.js';
import { type Goal, needingApproval, type FixContext, type Refusal } from './goal.js';
import { startingTree } from './reapply.js';
import { reviewGoal } from './review-goal.js';

/** The limit on a compressed patch, which has to fit in Temporal's payloads. */
const MOST_PATCH_CHARACTERS = 200_000;

/** Has the agent make one fix. Its patch goes back to the run, which has it verified in a step of its own. */
export async function fix(context: Context, order: FixRequest): Promise<Result<'fix'>> {
  const checkout = await Checkout.open(context);
  const assignment = { context, checkout, order };
  await checkout.clone.fetch(order.head);
  const reading = await recentReading(context, order.head);
  if (order.goal.kind === 'review' && !order.subjects.every((subject) => hasText(reading, subject)))
    return { kind: 'failed', costUsd: 0, reason: TEXT_IS_GONE };
  await checkout.proveSigning(reading.facts, order.head);
  const start = await startingTree(checkout, order.head, order.onto);
  if (start === null) return { kind: 'stack_lost', costUsd: 0 };

  const goal = await goalOf(assignment, start);
  const refused = ({ refusal }: Refusal, costUsd: number): Result<'fix'> => ({
    kind: 'refused',
    costUsd,
    reason: agentText(context, refusal),
  });
  if ('refusal' in goal) return refused(goal, 0);
  const result = await attempt(assignment, goal);
  if (result.kind !== 'done') return result;
  const { costUsd } = result;
  const whole = (await goal.complete?.(result)) ?? result;
  return 'refusal' in whole ? refused(whole, costUsd) : sliceOf(assignment, goal, { ...whole, costUsd });
}

function goalOf(assignment: FixContext, start: string): Promise<Goal | Refusal> {
  const { goal } = assignment.order;
  if (goal.kind === 'conflict') return conflictGoal(assignment, goal);
  return goal.kind === 'ci' ? ciGoal(assignment, start, goal.checks) : reviewGoal(assignment, start);
}

function sliceOf(
  { order, context }: FixContext,
  goal: Goal,
  done: Attempt & { costUsd: number },
): PaidResult<FixResult> {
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
  const added = text
    .split('\n')
    .filter((line) => line.startsWith('+'))
    .join('\n');
  const reasons = [
    ...(scope.connected.length > 0 ? [`no finding names ${listed(scope.connected)}`] : []),
    ...(undone.length > 0 ? [`a person took back an earlier fix of ${listed(undone)}`] : []),
    // Once it is pushed to the operator's own pull request, the token fetches whatever that file lists.
    ...(files.includes('.gitmodules') ? ['it changes .gitmodules'] : []),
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
