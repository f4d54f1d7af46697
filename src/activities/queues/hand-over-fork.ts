import { FORK_REASON, labelChange, verdictKey } from '../../core/pull/gate/verdict.js';
import { changeLabels } from '../../github/labels.js';
import { type Context, readAfresh } from '../context.js';
import { postVerdict } from '../gate.js';

/** Posts the review gate's verdict that a person must review a pull request from a fork. No agent is called. */
export async function handOverFork(context: Context, head: string): Promise<null> {
  const { labels } = (await readAfresh(context)).facts.pull;
  const verdict = { key: verdictKey(head, []), sha: head, verdict: 'human', reason: FORK_REASON } as const;
  await postVerdict(context, { verdict, issues: [] });
  const change = labelChange(labels, 'human', context.settings.labels, false);
  if (change) await changeLabels(context.pull, change);
  return null;
}
