import { mayPush } from '../model/access.js';
import type { Account, Token } from '../model/accounts.js';
import type { ChangedFile } from '../model/diff.js';
import { NotModelled } from '../model/errors.js';
import { nodeId, timestamp } from '../model/format.js';
import type { Commit } from '../model/git.js';
import { hasQueue } from '../model/merging.js';
import type { Pull, TimelineEvent } from '../model/pull.js';
import { latestPerAuthor, opinions, type Review } from '../model/reviews.js';
import { reviewDecision, type MergeState } from '../model/rules.js';
import { actorNode, ownerNode } from './actors.js';
import { byId, connection, type Node, type Page } from './connection.js';
import { commitNode, refNode } from './git-objects.js';
import { issueNode } from './issue.js';
import { repoNode } from './repo.js';
import { reviewNode, threadNode } from './reviews.js';

const MAX_COMMITS = 250;

export function pullNode(pull: Pull, token: Token): Node {
  return {
    ...issueNode(pull, token),
    __typename: 'PullRequest',
    id: nodeId('PR', pull.id),
    permalink: pull.url,
    state: pull.state.toUpperCase(),
    isDraft: pull.isDraft,
    totalCommentsCount: () => pull.comments.length + pull.threads.flatMap(({ comments }) => comments).length,
    timelineItems: (args: Page) => timeline(pull, args, token),
    ...branchFields(pull, token),
    ...reviewFields(pull, token),
    ...mergeFields(pull, token),
  };
}

function branchFields(pull: Pull, token: Token): Node {
  const { repo, headRepo } = pull;
  const commit = (each: Commit): Node => ({ commit: commitNode(repo, each.sha, token, each) });
  const file = (each: ChangedFile): Node => ({
    ...each,
    changeType: each.status === 'removed' ? 'DELETED' : each.status.toUpperCase(),
  });
  return {
    headRefName: pull.branch,
    headRefOid: pull.head,
    headRef: () => (headRepo.roleOf(token.account) ? refNode(headRepo, pull.branch, token) : token.refusal()),
    headRepository: () => repoNode(headRepo, token),
    headRepositoryOwner: ownerNode(headRepo),
    baseRefName: pull.base,
    baseRefOid: pull.baseSha,
    baseRef: () => refNode(repo, pull.base, token),
    baseRepository: () => repoNode(repo, token),
    isCrossRepository: headRepo !== repo,
    maintainerCanModify: headRepo !== repo && pull.maintainerCanModify,
    viewerCanUpdateBranch: () =>
      pull.isOpen && pull.isBehind && mayPush(token.account, headRepo, pull.branch),
    statusCheckRollup: commitNode(repo, pull.head, token).statusCheckRollup,
    commits: (args: Page) => ({
      ...connection(pull.commits.slice(-MAX_COMMITS), args, commit, ({ sha }) => sha),
      totalCount: pull.commits.length,
    }),
    files: (args: Page) => connection(pull.files(), args, file, ({ path }) => path),
    changedFiles: () => pull.files().length,
    additions: () => pull.files().reduce((sum, { additions }) => sum + additions, 0),
    deletions: () => pull.files().reduce((sum, { deletions }) => sum + deletions, 0),
  };
}

function reviewFields(pull: Pull, token: Token): Node {
  const list = (reviews: Review[], args: Page): Node =>
    connection(reviews, args, (review) => reviewNode(review, token), byId);
  const request = (reviewer: Account): Node => ({
    asCodeOwner: false,
    requestedReviewer: actorNode(reviewer, token),
  });
  return {
    reviewDecision: () => reviewDecision(pull),
    reviewRequests: (args: Page) => connection([...pull.reviewRequests], args, request, ({ login }) => login),
    reviews: (args: Page & { states?: string[]; author?: string }) => {
      const { states, author } = args;
      const isWanted = (review: Review): boolean =>
        review.isVisibleTo(token.account) &&
        (!states || states.includes(review.state)) &&
        (!author || review.author.login === author);
      return list(pull.reviews.filter(isWanted), args);
    },
    latestReviews: (args: Page) =>
      list(latestPerAuthor(pull.reviews.filter(({ state }) => state !== 'PENDING')), args),
    latestOpinionatedReviews: (args: Page & { writersOnly: boolean }) =>
      list(opinions(pull, args.writersOnly), args),
    reviewThreads: (args: Page) => {
      const threads = pull.threads.filter(({ comments }) => comments[0].review.isVisibleTo(token.account));
      return connection(threads, args, (thread) => threadNode(thread, token), byId);
    },
  };
}

function mergeFields(pull: Pull, token: Token): Node {
  const { merged, autoMerge } = pull;
  // Both fields together are one read.
  let state: MergeState | undefined;
  const readState = (): MergeState => (state ??= pull.readMergeState());
  return {
    mergeable: () => {
      if (readState() === 'unknown') return 'UNKNOWN';
      return readState() === 'dirty' ? 'CONFLICTING' : 'MERGEABLE';
    },
    mergeStateStatus: () => readState().toUpperCase(),
    merged: merged !== null,
    mergedAt: merged && timestamp(pull.closedAt),
    mergedBy: actorNode(merged?.by, token),
    mergeCommit: merged && commitNode(pull.repo, merged.sha, token),
    autoMergeRequest: autoMerge && {
      enabledAt: timestamp(autoMerge.at),
      enabledBy: actorNode(autoMerge.by, token),
      mergeMethod: autoMerge.method.toUpperCase(),
    },
    isMergeQueueEnabled: hasQueue(pull),
    isInMergeQueue: pull.queueEntry !== null,
    mergeQueueEntry: () => {
      token.require('merge_queues:read');
      return pull.queueEntry && { state: pull.queueEntry.state };
    },
  };
}

function timeline(pull: Pull, args: Page & { itemTypes?: string[] }, token: Token): Node {
  const { itemTypes = ['every type'] } = args;
  const other = itemTypes.find(
    (type) => type !== 'REMOVED_FROM_MERGE_QUEUE_EVENT' && type !== 'REVIEW_REQUESTED_EVENT',
  );
  if (other) throw new NotModelled(`timeline items of ${other}`);
  const eventNode = (event: TimelineEvent): Node => ({
    id: nodeId('TE', event.id),
    createdAt: timestamp(event.at),
    ...(event.type === 'REVIEW_REQUESTED_EVENT'
      ? { __typename: 'ReviewRequestedEvent', requestedReviewer: actorNode(event.reviewer, token) }
      : { __typename: 'RemovedFromMergeQueueEvent', reason: event.reason }),
  });
  return connection(
    pull.timeline.filter(({ type }) => itemTypes.includes(type)),
    args,
    eventNode,
    byId,
  );
}
