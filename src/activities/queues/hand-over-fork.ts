import { FROM_A_FORK, labelChange, verdictKey } from '../../core/gate/verdict.js';
import { changeLabels } from '../../github/labels.js';
import { type Context, readAfresh } from '../context.js';
import { review } from '../gate.js';

/** The gate's verdict on a fork, for which no agent reads anything. */
export async function handOverFork(context: Context, head: string): Promise<null> {
  const { labels } = (await readAfresh(context)).facts.pull;
  const ruling = { verdict: 'human', reason: FROM_A_FORK } as const;
  await review(context, {
    head,
    key: verdictKey(head, []),
    ruling,
    obstacle: null,
    budgetLeftUsd: 0,
  });
  const change = labelChange(labels, 'human', context.settings.labels, false);
  if (change) await changeLabels(context.pull, change);
  return null;
}
