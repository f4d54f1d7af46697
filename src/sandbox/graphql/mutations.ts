import { authorize, authorizeChange, requestReviews, writingTo } from '../model/access.js';
import { COPILOT, type Token } from '../model/accounts.js';
import { ApiError, found, NotModelled } from '../model/errors.js';
import { enqueue } from '../model/merging.js';
import type { Pull } from '../model/pull.js';
import { addReply, draftOf } from '../model/reviews.js';
import type { World } from '../model/world.js';
import { actorNode } from './actors.js';
import type { Node } from './connection.js';
import { commentNode } from './issue.js';
import { lookupFor } from './lookup.js';
import { pullNode, queueEntryNode } from './pull.js';
import { threadCommentNode, threadNode } from './reviews.js';

interface Input {
  id: string;
  body: string;
  subjectId: string;
  threadId: string;
  pullRequestId: string;
  pullRequestReviewThreadId: string;
  expectedHeadOid?: string | null;
  userLogins?: string[] | null;
  botLogins?: string[] | null;
  teamSlugs?: string[] | null;
  union?: boolean | null;
  clientMutationId?: string | null;
}

export function mutations(world: World, token: Token): Node {
  const { account } = token;
  const lookup = lookupFor(world, token);
  const withContents = (pull: Pull): Pull => {
    authorizeChange(token, pull);
    token.require('contents:write');
    return pull;
  };
  const forWriter = (id: string, permission: 'contents:write' | 'pull_requests:write'): Pull => {
    const pull = lookup(id, 'PR');
    authorize(token, pull.repo, permission, 'write');
    return pull;
  };

  const handlers: Record<string, (input: Input) => Node> = {
    resolveReviewThread: ({ threadId }) => {
      const thread = lookup(threadId, 'PRRT');
      withContents(thread.pull);
      if (world.quirks.ignoredResolves > 0) world.quirks.ignoredResolves -= 1;
      else thread.resolve(account.login);
      return { thread: threadNode(thread, token) };
    },
    unresolveReviewThread: ({ threadId }) => {
      const thread = lookup(threadId, 'PRRT');
      withContents(thread.pull);
      thread.unresolve();
      return { thread: threadNode(thread, token) };
    },
    addPullRequestReviewThreadReply: ({ pullRequestReviewThreadId, body }) => {
      const thread = lookup(pullRequestReviewThreadId, 'PRRT');
      authorize(token, thread.pull.repo, 'pull_requests:write');
      // Where REST refuses, this reply vanishes into the account's draft review.
      const comment = addReply(thread, body, account.login, draftOf(thread.pull, account));
      return { comment: threadCommentNode(comment, token) };
    },
    addComment: ({ subjectId, body }) => {
      const issue = lookup(subjectId, 'PR', 'I');
      authorize(token, issue.repo, writingTo(issue));
      return { commentEdge: { node: commentNode(issue.comment({ body, login: account.login }), token) } };
    },
    requestReviewsByLogin: ({ pullRequestId, userLogins, botLogins, teamSlugs, union }) => {
      if (teamSlugs?.length) throw new NotModelled('teams');
      const pull = forWriter(pullRequestId, 'pull_requests:write');
      const logins = [
        ...(userLogins ?? []),
        ...(botLogins ?? []).map((bot) => bot.replace(/(\[bot])?$/, '[bot]')),
      ];
      for (const login of logins)
        found(world.accounts.find(login), `Could not resolve user with login '${login}'.`);
      requestReviews(pull, logins, union ?? false);
      return { pullRequest: pullNode(pull, token), actor: actorNode(account, token) };
    },
    requestCopilotCodeReview: ({ pullRequestId }) => {
      const pull = forWriter(pullRequestId, 'pull_requests:write');
      const isPending = pull.reviewRequests.has(world.account(COPILOT));
      if (!isPending) pull.requestReview(COPILOT);
      return {
        pullRequest: pullNode(pull, token),
        success: !isPending,
        failureReason: isPending ? 'REQUEST_CONFLICT' : null,
      };
    },
    markPullRequestReadyForReview: ({ pullRequestId }) => {
      const pull = withContents(lookup(pullRequestId, 'PR'));
      pull.markReady();
      return { pullRequest: pullNode(pull, token) };
    },
    enqueuePullRequest: ({ pullRequestId, expectedHeadOid }) => {
      const pull = forWriter(pullRequestId, 'contents:write');
      enqueue(pull, account, expectedHeadOid ?? undefined);
      return { mergeQueueEntry: queueEntryNode(pull, token) };
    },
    dequeuePullRequest: ({ id }) => {
      const pull = forWriter(id, 'contents:write');
      const mergeQueueEntry = queueEntryNode(pull, token);
      if (!mergeQueueEntry) throw new ApiError(422, 'Pull request is not in the queue');
      pull.eject('manual');
      return { mergeQueueEntry };
    },
    disablePullRequestAutoMerge: ({ pullRequestId }) => {
      const pull = withContents(lookup(pullRequestId, 'PR'));
      pull.autoMerge = null;
      return { pullRequest: pullNode(pull, token) };
    },
  };

  return Object.fromEntries(
    Object.entries(handlers).map(([name, handle]) => [
      name,
      ({ input }: { input: Input }) => ({
        clientMutationId: input.clientMutationId ?? null,
        ...handle(input),
      }),
    ]),
  );
}
