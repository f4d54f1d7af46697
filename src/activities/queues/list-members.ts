import type { Charter, Listed } from '../../core/queues/group.js';
import { oneLine } from '../../core/words.js';
import type { RepoContext } from '../../github/client.js';
import { pullsByNumber, pullsWithLabel, readViewer } from '../../github/members.js';
import { pullRefusal } from '../../inspect/preflight.js';

/** The pull requests with these numbers and, for a queue, all others that have its label. */
export async function listMembers(
  ctx: RepoContext,
  { repo, settings, shape }: Charter,
  numbers: number[],
): Promise<Listed[]> {
  const [viewer, labelled] = await Promise.all([
    readViewer(ctx),
    shape.kind === 'queue' ? pullsWithLabel(ctx, settings.labels.queue) : [],
  ]);
  const missing = numbers.filter((number) => !labelled.some((pull) => pull.number === number));
  return [...labelled, ...(await pullsByNumber(ctx, missing))].map((pull) => {
    const { author, labels, branchTip, ...rest } = pull;
    const has = (wanted: string): boolean =>
      labels.some((label) => label.toLowerCase() === wanted.toLowerCase());
    return {
      ...rest,
      title: oneLine(pull.title, 100),
      head: pull.state === 'open' ? (branchTip ?? pull.head) : pull.head,
      hasQueueLabel: has(settings.labels.queue),
      hasHumanLabel: has(settings.labels.human),
      refusal: pullRefusal({ ...repo, number: pull.number }, pull, viewer, settings) ?? null,
    };
  });
}
