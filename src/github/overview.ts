import { z } from 'zod';
import type { Pull } from '../core/facts.js';
import type { PullContext } from './client.js';
import { pullVariables, query } from './graphql.js';
import { commentList, commitList, reactionList, reviewList, reviewRequestList, threadList } from './lists.js';
import { PageSize } from './page-size.js';
import { protection, PROTECTION } from './protection.js';
import {
  author,
  AUTHOR,
  labelNames,
  LABELS,
  optionalSha,
  pullState,
  refTip,
  time,
  viewer,
  withoutBotSuffix,
} from './values.js';

/** Each comment's reactions count as a fetch. With this many, the whole query still costs one point. */
const FIRST_COMMENTS = 40;

const overviewQuery = (size: number): string => `query ($owner: String!, $repo: String!, $number: Int!) {
  viewer { login }
  repository(owner: $owner, name: $repo) {
    defaultBranchRef { name }
    owner { __typename }
    viewerPermission
    pullRequest(number: $number) {
      id url title body state isDraft isCrossRepository ${AUTHOR}
      headRefOid headRefName headRef { target { oid } }
      baseRefName baseRef { target { oid } ${PROTECTION} }
      ${LABELS}
      mergeable mergeStateStatus reviewDecision
      autoMergeRequest { enabledBy { login } }
      isMergeQueueEnabled isInMergeQueue mergeQueueEntry { state }
      timelineItems(last: 1, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT]) {
        nodes { ... on RemovedFromMergeQueueEvent { createdAt reason } }
      }
      ${reviewRequestList.firstPage()}
      ${reviewList.firstPage(size)}
      ${threadList.firstPage(size)}
      ${commentList.firstPage(Math.min(size, FIRST_COMMENTS))}
      ${reactionList.firstPage()}
      commitCount: commits { totalCount }
      ${commitList.firstPage(size)}
    }
  }
}`;

/** An App needs a further permission for some of these, and cannot see the branch of a private fork. */
const MAY_BE_REFUSED = [
  'branchProtectionRule',
  'refUpdateRule',
  'mergeQueueEntry',
  'headRef',
  'requestedReviewer',
];

const lowerCase = z.string().toLowerCase();

const MERGEABLE: Record<string, Pull['mergeable']> = { MERGEABLE: 'yes', CONFLICTING: 'conflicting' };

export const mergeable = z.string().transform((state) => MERGEABLE[state] ?? 'unknown');

export const mergeStateStatus = lowerCase.pipe(
  z
    .enum(['clean', 'has_hooks', 'unstable', 'behind', 'dirty', 'blocked', 'draft', 'unknown'])
    .catch('unknown'),
);

const pullRequest = z.object({
  id: z.string(),
  url: z.string(),
  title: z.string(),
  body: z.string(),
  state: pullState,
  isDraft: z.boolean(),
  isCrossRepository: z.boolean(),
  author,
  headRefOid: z.string(),
  headRefName: z.string(),
  headRef: refTip,
  baseRefName: z.string(),
  baseRef: z
    .object({ target: optionalSha, refUpdateRule: protection, branchProtectionRule: protection })
    .nullable(),
  labels: labelNames,
  mergeable,
  mergeStateStatus,
  reviewDecision: lowerCase.pipe(z.enum(['approved', 'changes_requested', 'review_required'])).nullable(),
  autoMergeRequest: z.object({ enabledBy: z.object({ login: z.string() }).nullable() }).nullable(),
  isMergeQueueEnabled: z.boolean(),
  isInMergeQueue: z.boolean(),
  mergeQueueEntry: z.object({ state: z.string() }).nullable(),
  timelineItems: z.object({ nodes: z.array(z.object({ createdAt: time, reason: z.string().nullable() })) }),
  reviewRequests: reviewRequestList.page,
  reviews: reviewList.page,
  reviewThreads: threadList.page,
  comments: commentList.page,
  reactions: reactionList.page,
  commitCount: z.object({ totalCount: z.number() }),
  commits: commitList.page,
});

const overview = z.object({
  viewer,
  repository: z.object({
    defaultBranchRef: z.object({ name: z.string() }),
    owner: z.object({ __typename: z.string() }),
    viewerPermission: z.string().nullable(),
    pullRequest,
  }),
});
export type Overview = z.infer<typeof overview>;

/** The viewer, the pull request and the first page of each of its lists, in one request. */
export function readOverview(ctx: PullContext): Promise<Overview> {
  const operation = {
    action: 'read the pull request',
    variables: pullVariables(ctx),
    optional: MAY_BE_REFUSED,
  };
  return new PageSize().read((size) => query(ctx, { ...operation, document: overviewQuery(size) }, overview));
}

export function pullOf({ repository }: Overview, pushedAt: number): Pull {
  const pull = repository.pullRequest;
  const [removal] = pull.timelineItems.nodes;
  return {
    nodeId: pull.id,
    url: pull.url,
    title: pull.title,
    body: pull.body,
    state: pull.state,
    isDraft: pull.isDraft,
    isFork: pull.isCrossRepository,
    author: pull.author,
    head: pull.headRefOid,
    pushedAt,
    branch: pull.headRefName,
    branchTip: pull.headRef,
    base: pull.baseRefName,
    baseTip: pull.baseRef?.target ?? null,
    defaultBranch: repository.defaultBranchRef.name,
    labels: pull.labels,
    mergeable: pull.mergeable,
    mergeState: pull.mergeStateStatus,
    reviewDecision: pull.reviewDecision,
    autoMergeBy: pull.autoMergeRequest && withoutBotSuffix(pull.autoMergeRequest.enabledBy?.login ?? 'ghost'),
    queueState: pull.mergeQueueEntry?.state ?? (pull.isInMergeQueue ? 'QUEUED' : null),
    dequeued: removal ? { at: removal.createdAt, reason: removal.reason ?? 'no reason given' } : null,
  };
}
