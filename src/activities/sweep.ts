import { withMarker } from '../core/record/marker.js';
import { trailerIn } from '../core/record/trailer.js';
import type { Given, Result } from '../core/run/actions.js';
import { quoteLine } from '../core/texts/quote.js';
import { shorten } from '../core/words.js';
import { callAgent } from './agent-call.js';
import { type Context, recentReading } from './context.js';
import { comment } from './speak.js';
import { Workshop } from './workshop.js';

const MOST_DIFF = 100_000;

/** Posts the sweep, with the agent's view of the whole where there is an agent and money for it. */
export async function sweep(context: Context, given: Given<'sweep'>): Promise<Result<'sweep'>> {
  const { view, costUsd } =
    given.budgetLeftUsd > 0 ? await agentsView(context, given) : { view: '', costUsd: 0 };
  const text = [given.before, view && `**The agent's view**\n${quoteLine(view, 3000)}`, given.after];
  await comment(context, withMarker(text.filter(Boolean).join('\n\n'), { kind: 'note', key: given.key }));
  return { costUsd };
}

async function agentsView(
  context: Context,
  given: Given<'sweep'>,
): Promise<{ view: string; costUsd: number }> {
  const { head } = given;
  const { pull, commits } = (await recentReading(context, head)).facts;
  if (pull.baseTip === null) return { view: '', costUsd: 0 };
  const workshop = await Workshop.open(context);
  const diff = await workshop.wholeChange(pull.baseTip, head);
  await workshop.checkOut(head, head);
  const result = await callAgent<'sweep'>(context, workshop, given, {
    task: 'sweep',
    diff: shorten(diff, MOST_DIFF),
    commits: commits
      .filter(({ isOurs, message }) => isOurs && trailerIn(message))
      .map(({ sha, message }) => ({ sha, message })),
  });
  return { view: result.kind === 'done' ? result.answer.summary : '', costUsd: result.costUsd };
}
