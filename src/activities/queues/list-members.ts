import type { Actor } from '../../core/facts.js';
import { hasLabel } from '../../core/gate/verdict.js';
import type { Charter, Listed } from '../../core/queues/group.js';
import { oneLine } from '../../core/words.js';
import type { RepoContext } from '../../github/client.js';
import { inBatches } from '../../github/in-batches.js';
import { type Outline, pullsAtBranch, pullsByNumber, pullsWithLabel } from '../../github/members.js';
import { memberRefusals } from '../../inspect/member-refusals.js';

/** The pull requests with these numbers and, for a queue, all others that have its label. */
export async function listMembers(
  ctx: RepoContext,
  { settings, shape }: Charter,
  viewer: Actor,
  numbers: number[],
): Promise<Listed[]> {
  const labelled = shape.kind === 'queue' ? await pullsWithLabel(ctx, settings.labels.queue) : [];
  const missing = numbers.filter((number) => !labelled.some((pull) => pull.number === number));
  const pulls = [...labelled, ...(await pullsByNumber(ctx, missing))];
  const refusals = await memberRefusals(ctx, pulls, viewer, settings);
  const merges = shape.kind === 'queue' && settings.merge !== 'off';
  const ended = merges ? await endedParents(ctx, labelled, shape.defaultBranch) : [];
  return pulls.map((pull) => {
    const { author, labels, branchTip, ...rest } = pull;
    return {
      ...rest,
      title: oneLine(pull.title, 100),
      head: pull.state === 'open' ? (branchTip ?? pull.head) : pull.head,
      endedParent: ended.find(({ branch }) => branch === pull.base)?.number ?? null,
      hasQueueLabel: hasLabel(labels, settings.labels.queue),
      hasHumanLabel: hasLabel(labels, settings.labels.human),
      refusal: refusals.get(pull.number) ?? null,
    };
  });
}

/** Asked of GitHub, since a queue that starts later never saw them. A branch that has moved on is a trunk. */
async function endedParents(ctx: RepoContext, pulls: Outline[], defaultBranch: string): Promise<Outline[]> {
  const bases = [...new Set(pulls.map(({ base }) => base))].filter((base) => base !== defaultBranch);
  const found = await inBatches(bases, (base) => pullsAtBranch(ctx, 'head', base, ['CLOSED', 'MERGED']));
  return found.flat().filter(({ head, branchTip }) => head === branchTip);
}
