import { z } from 'zod';
import { mayPush } from '../model/access.js';
import { ApiError, found } from '../model/errors.js';
import {
  mergeChecked,
  mergeLater,
  updateBranch,
  type MergeOptions,
  type MergeRequest,
} from '../model/merging.js';
import type { Pull } from '../model/pull.js';
import { ok, type Call, type Json, type Routes } from './call.js';

const mergeSchema = z.object({
  sha: z.string().optional(),
  merge_method: z.enum(['merge', 'squash', 'rebase']).optional(),
  commit_title: z.string().optional(),
  commit_message: z.string().optional(),
});

const asyncSchema = z.object({
  merge_action: z.enum(['default', 'direct_merge', 'merge_queue']).default('default'),
  bypass_rules: z.boolean().default(false),
});

function mergeOptions(call: Call): MergeOptions {
  const { sha, merge_method: method, commit_title: title, commit_message: message } = call.body(mergeSchema);
  return { sha, method, title, message };
}

function settledJson(pull: Pull, status: 'merged' | 'enqueued'): Json {
  const details = status === 'merged' ? { sha: pull.merged?.sha } : {};
  return { status, details: { message: `Pull request was ${status}.`, ...details } };
}

function failedJson(message: string | undefined): Json {
  return { status: 'failed', details: { message } };
}

function requestJson(pull: Pull, { status, uuid, method, action, sha, failure }: MergeRequest): Json {
  if (status === 'failed') return failedJson(failure);
  if (status !== 'pending') return settledJson(pull, status);
  const details = { uuid, merge_method: method ?? 'default', merge_action: action, expected_head_sha: sha };
  return { status, details: { message: 'Merge request is in progress.', ...details } };
}

function pullWithMergeAsync(call: Call): Pull {
  if (!call.world.quirks.hasMergeAsync) throw new ApiError(404, 'Not Found');
  return call.pull('contents:write', 'write');
}

export const mergeRoutes: Routes = {
  'PUT R/pulls/{pull_number}/merge': (call) => {
    const pull = call.pull('contents:write', 'write');
    if (pull.stack) throw new ApiError(405, 'Stacked pull requests can only be merged asynchronously.');
    const sha = mergeChecked(pull, call.account, mergeOptions(call), true);
    return ok({ sha, merged: true, message: 'Pull Request successfully merged' });
  },

  'PUT R/pulls/{pull_number}/merge-async': (call) => {
    const pull = pullWithMergeAsync(call);
    if (pull.merged ?? pull.queueEntry) return ok(settledJson(pull, pull.merged ? 'merged' : 'enqueued'));
    if (!pull.isOpen || pull.isDraft) {
      return { status: 400, json: failedJson(`Pull request is ${pull.isOpen ? 'a draft' : 'closed'}.`) };
    }
    const pending = pull.mergeRequests.find(({ status }) => status === 'pending');
    if (pending) return { status: 409, json: requestJson(pull, pending) };
    const { merge_action: action, bypass_rules: mayBypass } = call.body(asyncSchema);
    const { sha = pull.head, ...options } = mergeOptions(call);
    const request = mergeLater(pull, call.account, { ...options, sha, action }, mayBypass);
    return { status: 202, json: requestJson(pull, request) };
  },

  'GET R/pulls/{pull_number}/merge-async/{uuid}': (call) => {
    const pull = pullWithMergeAsync(call);
    return ok(requestJson(pull, found(pull.mergeRequests.find(({ uuid }) => uuid === call.param('uuid')))));
  },

  'PUT R/pulls/{pull_number}/update-branch': (call) => {
    const pull = call.pull('pull_requests:write');
    call.token.require('contents:write');
    if (!mayPush(call.account, pull.headRepo, pull.branch)) {
      throw new ApiError(403, "user doesn't have permission to update head repository");
    }
    updateBranch(
      pull,
      call.account,
      call.body(z.object({ expected_head_sha: z.string().optional() })).expected_head_sha,
    );
    return { status: 202, json: { message: 'Updating pull request branch.', url: pull.url } };
  },
};
