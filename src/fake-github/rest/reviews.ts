import { z } from 'zod';
import { ApiError, found } from '../model/errors.js';
import { timestamp } from '../model/format.js';
import type { Pull } from '../model/pull.js';
import type { Review } from '../model/reviews.js';
import type { ThreadComment } from '../model/thread.js';
import { created, ok, type Call, type Json, type Routes } from './call.js';
import { bodySchema } from './issues.js';
import { apiUrl, postJson, reviewerJson } from './shapes.js';

const STATE_OF_EVENT = {
  APPROVE: 'APPROVED',
  REQUEST_CHANGES: 'CHANGES_REQUESTED',
  COMMENT: 'COMMENTED',
} as const;

const reviewSchema = z.strictObject({
  commit_id: z.string().optional(),
  body: z.string().optional(),
  event: z.enum(['APPROVE', 'REQUEST_CHANGES', 'COMMENT']).optional(),
});

function reviewJson(review: Review): Json {
  const { repo, number } = review.pull;
  const pullUrl = apiUrl(repo, `/pulls/${number}`);
  return {
    ...postJson('PRR', review, repo),
    created_at: undefined,
    updated_at: undefined,
    state: review.state,
    commit_id: review.commit,
    submitted_at: timestamp(review.submittedAt) ?? undefined,
    pull_request_url: pullUrl,
    _links: { html: { href: review.url }, pull_request: { href: pullUrl } },
  };
}

function commentJson(comment: ThreadComment): Json {
  const { thread } = comment;
  const { repo, number } = thread.pull;
  const [first] = thread.comments;
  const url = apiUrl(repo, `/pulls/comments/${comment.id}`);
  const pullUrl = apiUrl(repo, `/pulls/${number}`);
  return {
    ...postJson('PRRC', comment, repo),
    user: reviewerJson(repo.world, comment.author),
    url,
    pull_request_review_id: comment.review.id,
    in_reply_to_id: comment === first ? undefined : first.id,
    path: thread.path,
    diff_hunk: thread.diffHunk,
    commit_id: thread.commit,
    original_commit_id: thread.originalCommit,
    line: thread.line ?? undefined,
    original_line: thread.originalLine ?? undefined,
    start_line: thread.startLine,
    original_start_line: thread.originalStartLine,
    side: thread.side,
    subject_type: thread.originalLine === null ? 'file' : 'line',
    pull_request_url: pullUrl,
    _links: { self: { href: url }, html: { href: comment.url }, pull_request: { href: pullUrl } },
  };
}

function submittedComments(pull: Pull): ThreadComment[] {
  return pull.threads.flatMap((thread) => thread.comments).filter(({ review }) => review.state !== 'PENDING');
}

function unprocessable(reason: string): ApiError {
  return new ApiError(422, 'Unprocessable Entity', [reason]);
}

function reply(call: Call, commentId: number): ThreadComment {
  const pull = call.pull('pull_requests:write');
  const thread = found(
    pull.threads.find(({ comments }) => comments[0].id === commentId),
    'Parent comment not found',
  );
  return pull.reply(thread, { ...call.body(bodySchema), login: call.account.login });
}

export const reviewRoutes: Routes = {
  'GET R/pulls/{pull_number}/reviews': (call) =>
    call.page(
      call.pull().reviews.filter((review) => review.isVisibleTo(call.account)),
      reviewJson,
    ),

  'POST R/pulls/{pull_number}/reviews': (call) => {
    const pull = call.pull('pull_requests:write');
    const { commit_id: commit = pull.head, body, event } = call.body(reviewSchema);
    if (event && event !== 'COMMENT' && pull.author === call.account) {
      throw unprocessable(
        `Review Can not ${event === 'APPROVE' ? 'approve' : 'request changes on'} your own pull request`,
      );
    }
    if (!pull.commits.some(({ sha }) => sha === commit))
      throw unprocessable('The commitOID is not part of the pull request');
    const state = event ? STATE_OF_EVENT[event] : 'PENDING';
    return ok(reviewJson(pull.review({ login: call.account.login, body, state, commit })));
  },

  'GET R/pulls/comments': (call) =>
    call.page(
      call.sorted(call.repo('pull_requests:read').pulls.flatMap(submittedComments), 'asc'),
      commentJson,
    ),

  'GET R/pulls/{pull_number}/comments': (call) =>
    call.page(call.sorted(submittedComments(call.pull()), 'asc'), commentJson),

  'POST R/pulls/{pull_number}/comments/{comment_id}/replies': (call) =>
    created(commentJson(reply(call, Number(call.param('comment_id'))))),
};
