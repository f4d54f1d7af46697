import { z } from 'zod';
import type { Facts } from '../../core/facts.js';
import type { Sign } from '../../core/watcher/sign.js';
import { unique } from '../../core/words.js';
import type { RepoContext } from '../client.js';
import { reactionContent } from '../lists.js';
import { mergeable, mergeStateStatus } from '../overview.js';
import { time } from '../values.js';
import { queryPulls } from './batch.js';
import { digestOf } from './digest.js';

export const LAST_THREADS = 100;
const LAST_COMMENTS = 20;

/** What no glance is sure to show. Both a sweep and a run's own read can tell it, so the two can be compared. */
interface Swept {
  threads: { id: string; isResolved: boolean }[];
  comments: { updatedAt: number; reactions: { content: string }[] }[];
  reactions: { content: string }[];
  merging: string[];
}

const reactionGroups = z
  .array(z.object({ content: reactionContent, createdAt: z.string().nullable() }))
  .nullable()
  .transform((groups) => (groups ?? []).filter(({ createdAt }) => createdAt !== null));

const REACTIONS = 'reactionGroups { content createdAt }';

const SWEEP = {
  name: 'Sweep',
  fields: `mergeable mergeStateStatus ${REACTIONS}
    reviewThreads(last: ${LAST_THREADS}) { nodes { id isResolved } }
    comments(last: ${LAST_COMMENTS}) { nodes { updatedAt ${REACTIONS} } }`,
  pull: z
    .object({
      mergeable,
      mergeStateStatus,
      reactionGroups,
      reviewThreads: z.object({ nodes: z.array(z.object({ id: z.string(), isResolved: z.boolean() })) }),
      comments: z.object({ nodes: z.array(z.object({ updatedAt: time, reactionGroups })) }),
    })
    .transform((pull): Swept => ({
      threads: pull.reviewThreads.nodes,
      comments: pull.comments.nodes.map((node) => ({ ...node, reactions: node.reactionGroups })),
      reactions: pull.reactionGroups,
      merging: [pull.mergeable, pull.mergeStateStatus],
    })),
};

export async function sweepPulls(ctx: RepoContext, numbers: number[]): Promise<[number, Sign][]> {
  const pulls = await queryPulls(ctx, SWEEP, numbers);
  return pulls.map(([number, pull]) => [number, signOf(pull)]);
}

export function expectedSweep({ threads, comments, reactions, pull }: Facts): Sign {
  return signOf({ threads, comments, reactions, merging: [pull.mergeable, pull.mergeState] });
}

function signOf({ threads, comments, reactions, merging }: Swept): Sign {
  const kinds = (all: Swept['reactions']): string[] => unique(all.map(({ content }) => content)).sort();
  const conversation = [
    // The resolved ones, since a sweep also sees the threads of the operator's own draft review.
    threads.slice(-LAST_THREADS).flatMap(({ id, isResolved }) => (isResolved ? id : [])),
    comments.slice(-LAST_COMMENTS).map((comment) => [comment.updatedAt, kinds(comment.reactions)]),
    kinds(reactions),
  ];
  return [digestOf(conversation), merging.includes('unknown') ? null : digestOf(merging)];
}
