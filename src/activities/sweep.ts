import { trailerIn } from '../core/pull/record/trailer.js';
import type { Given, Result } from '../core/run/actions.js';
import { shorten } from '../core/words.js';
import { agentText, callAgent } from './agent-call.js';
import { Checkout } from './checkout.js';
import { type Context, recentReading } from './context.js';

const MOST_DIFF = 100_000;
const LONGEST_VIEW = 3000;

/**
 * Asks the agent for its view of the whole pull request, for the comment that a run posts when it stops at the cap.
 */
export async function sweep(context: Context, given: Given<'sweep'>): Promise<Result<'sweep'>> {
  const { head } = given;
  const { pull, commits } = (await recentReading(context, head)).facts;
  if (pull.baseTip === null) return { kind: 'refused', costUsd: 0, reason: 'Its base is gone.' };
  const checkout = await Checkout.open(context);
  const diff = await checkout.wholeChange(pull.baseTip, head);
  await checkout.checkOut(head, head);
  const result = await callAgent<'sweep'>(context, checkout, given, {
    task: 'sweep',
    diff: shorten(diff, MOST_DIFF),
    commits: commits
      .filter(({ isOurs, message }) => isOurs && trailerIn(message))
      .map(({ sha, message }) => ({ sha, message })),
  });
  if (result.kind !== 'done') return result;
  return {
    kind: 'done',
    costUsd: result.costUsd,
    view: agentText(context, result.answer.summary, LONGEST_VIEW),
  };
}
