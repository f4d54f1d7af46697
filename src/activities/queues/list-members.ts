import type { Actor } from '../../core/pull/facts.js';
import { hasLabel } from '../../core/pull/gate/verdict.js';
import type { GroupConfig, MemberPull } from '../../core/queues/group.js';
import { oneLine } from '../../core/words.js';
import type { RepoContext } from '../../github/client.js';
import { whyLongLived } from '../../github/long-lived-branch.js';
import { mapLimited } from '../../github/map-limited.js';
import {
  type PullSummary,
  pullsAtBranch,
  pullsByNumber,
  pullsWithLabel,
} from '../../github/pull-summaries.js';
import { memberRefusals } from '../../queries/member-refusals.js';

/** Reads the pull requests with these numbers and, for a queue, all others that have its label. */
export async function listMembers(
  ctx: RepoContext,
  { settings, shape }: GroupConfig,
  viewer: Actor,
  numbers: number[],
): Promise<MemberPull[]> {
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

/**
 * Finds the merged or closed pull requests whose branches these still target. GitHub is asked, since they may have
 * ended before the queue started. A branch that is long-lived, or has newer commits, is an ordinary base.
 */
async function endedParents(
  ctx: RepoContext,
  pulls: PullSummary[],
  defaultBranch: string,
): Promise<PullSummary[]> {
  const bases = [...new Set(pulls.map(({ base }) => base))].filter((base) => base !== defaultBranch);
  const found = await mapLimited(bases, (base) => pullsAtBranch(ctx, 'head', base, ['CLOSED', 'MERGED']));
  const unmoved = found.flat().filter(({ head, branchTip }) => head === branchTip);
  const evidence = await mapLimited(unmoved, (pull) => whyLongLived(ctx, pull));
  return unmoved.filter((_pull, index) => evidence[index] === null);
}
