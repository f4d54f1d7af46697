import { reaches, type Token } from '../model/accounts.js';
import { nodeId, timestamp } from '../model/format.js';
import type { Review } from '../model/reviews.js';
import type { Thread, ThreadComment } from '../model/thread.js';
import { postFields, userNode } from './actors.js';
import { byId, connection, type Node, type Page } from './connection.js';
import { commitNode } from './git-objects.js';
import { pullNode } from './pull.js';

export function reviewNode(review: Review, token: Token): Node {
  const { pull } = review;
  return {
    __typename: 'PullRequestReview',
    ...postFields('PRR', review, pull.repo, token),
    state: review.state,
    submittedAt: timestamp(review.submittedAt),
    authorCanPushToRepository: reaches(pull.repo.roleOf(review.author), 'write'),
    commit: () => commitNode(pull.repo, review.commit, token),
    comments: (args: Page) =>
      connection(review.comments, args, (each) => threadCommentNode(each, token), byId),
    pullRequest: () => pullNode(pull, token),
  };
}

export function threadNode(thread: Thread, token: Token): Node {
  const { pull, resolvedBy } = thread;
  const mayResolve = pull.author === token.account || reaches(pull.repo.roleOf(token.account), 'write');
  return {
    __typename: 'PullRequestReviewThread',
    id: nodeId('PRRT', thread.id),
    ...placeFields(thread),
    isResolved: thread.isResolved,
    isCollapsed: thread.isResolved,
    isOutdated: () => thread.isOutdated,
    resolvedBy: resolvedBy && userNode(resolvedBy, token),
    diffSide: thread.side,
    startDiffSide: thread.originalStartLine === null ? null : thread.side,
    viewerCanReply: true,
    viewerCanResolve: mayResolve && !thread.isResolved,
    viewerCanUnresolve: mayResolve && thread.isResolved,
    comments: (args: Page) =>
      connection(thread.commentsFor(token.account), args, (each) => threadCommentNode(each, token), byId),
    pullRequest: () => pullNode(pull, token),
  };
}

export function threadCommentNode(comment: ThreadComment, token: Token): Node {
  const { thread, review } = comment;
  const { repo } = thread.pull;
  const [first] = thread.comments;
  return {
    __typename: 'PullRequestReviewComment',
    ...postFields('PRRC', comment, repo, token),
    ...placeFields(thread),
    state: review.state === 'PENDING' ? 'PENDING' : 'SUBMITTED',
    outdated: () => thread.isOutdated,
    diffHunk: () => thread.diffHunk,
    commit: () => commitNode(repo, thread.commit, token),
    originalCommit: () => commitNode(repo, thread.originalCommit, token),
    replyTo: () => (comment === first ? null : threadCommentNode(first, token)),
    pullRequestReview: () => reviewNode(review, token),
    pullRequest: () => pullNode(thread.pull, token),
  };
}

function placeFields(thread: Thread): Node {
  return {
    path: thread.path,
    line: () => thread.line,
    startLine: () => thread.startLine,
    originalLine: thread.originalLine,
    originalStartLine: thread.originalStartLine,
    subjectType: thread.originalLine === null ? 'FILE' : 'LINE',
  };
}
