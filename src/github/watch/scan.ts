import { z } from 'zod';
import type { Facts } from '../../core/pull/facts.js';
import type { Fingerprint } from '../../core/watcher/fingerprint.js';
import { unique } from '../../core/words.js';
import type { RepoContext } from '../client.js';
import { reactionContent } from '../lists.js';
import { mergeable, mergeStateStatus } from '../overview.js';
import { time } from '../values.js';
import { queryPulls } from './query-pulls.js';
import { digestOf } from './digest.js';

export const LAST_THREADS = 100;
const LAST_COMMENTS = 20;

/** The fields that a poll can miss. A scan and a run's own read both yield them, so the two can be compared. */
interface ScannedFields {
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

const SCAN_QUERY = {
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
    .transform((pull): ScannedFields => ({
      threads: pull.reviewThreads.nodes,
      comments: pull.comments.nodes.map((node) => ({ ...node, reactions: node.reactionGroups })),
      reactions: pull.reactionGroups,
      merging: [pull.mergeable, pull.mergeStateStatus],
    })),
};

/** Fingerprints the threads, comments, reactions and merge state of many pull requests in one GraphQL query. */
export async function scanPulls(ctx: RepoContext, numbers: number[]): Promise<[number, Fingerprint][]> {
  const pulls = await queryPulls(ctx, SCAN_QUERY, numbers);
  return pulls.map(([number, pull]) => [number, fingerprintOf(pull)]);
}

/** The fingerprint that a scan would find for these facts. */
export function expectedScan({ threads, comments, reactions, pull }: Facts): Fingerprint {
  return fingerprintOf({ threads, comments, reactions, merging: [pull.mergeable, pull.mergeState] });
}

function fingerprintOf({ threads, comments, reactions, merging }: ScannedFields): Fingerprint {
  const kinds = (all: ScannedFields['reactions']): string[] =>
    unique(all.map(({ content }) => content)).sort();
  const conversation = [
    // Only resolved threads count, since a scan also sees the open threads of the operator's own draft review.
    threads.slice(-LAST_THREADS).flatMap(({ id, isResolved }) => (isResolved ? id : [])),
    comments.slice(-LAST_COMMENTS).map((comment) => [comment.updatedAt, kinds(comment.reactions)]),
    kinds(reactions),
  ];
  return [digestOf(conversation), merging.includes('unknown') ? null : digestOf(merging)];
}
