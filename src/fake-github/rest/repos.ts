import { ApiError } from '../model/errors.js';
import { nodeId, timestamp } from '../model/format.js';
import type { Push, Repo } from '../model/repo.js';
import { noContent, ok, type Json, type Routes } from './call.js';
import { repoJson, userJson } from './shapes.js';
import { permissionsJson } from './users.js';

const NO_COMMIT = '0'.repeat(40);

function pushJson({ world }: Repo, { id, branch, before, after, by, at }: Push): Json {
  const move = after === null ? 'branch_deletion' : 'push';
  return {
    id,
    node_id: nodeId('PSH', id),
    ref: `refs/heads/${branch}`,
    before: before ?? NO_COMMIT,
    after: after ?? NO_COMMIT,
    timestamp: timestamp(at),
    activity_type: before === null ? 'branch_creation' : move,
    actor: userJson(world, by),
  };
}

export const repoRoutes: Routes = {
  'GET R': (call) => {
    const repo = call.repo();
    return ok({
      ...repoJson(repo),
      permissions: permissionsJson(repo.roleOf(call.account)),
      delete_branch_on_merge: repo.deleteBranchOnMerge,
      allow_merge_commit: repo.mergeMethods.includes('merge'),
      allow_squash_merge: repo.mergeMethods.includes('squash'),
      allow_rebase_merge: repo.mergeMethods.includes('rebase'),
      parent: repo.parent && repoJson(repo.parent),
      network_count: 0,
      subscribers_count: 0,
    });
  },

  'GET R/activity': (call) => {
    const repo = call.repo('contents:read');
    const isOn = call.passes('ref');
    const isOfType = call.passes('activity_type');
    const pushes = repo.pushes
      .filter(({ branch }) => isOn(branch, `refs/heads/${branch}`))
      .filter((push) => isOfType(String(pushJson(repo, push).activity_type)));
    return call.page(pushes.reverse(), (push) => pushJson(repo, push));
  },

  'DELETE R/git/refs/{ref}': (call) => {
    const repo = call.repo('contents:write', 'write');
    const branch = /^heads\/(.+)/.exec(call.param('ref'))?.[1];
    if (!branch || !repo.branches.has(branch)) throw new ApiError(422, 'Reference does not exist');
    if (branch === repo.defaultBranch) throw new ApiError(422, 'Cannot delete the default branch');
    if (repo.rulesBinding(call.account, branch).length > 0)
      throw new ApiError(422, 'Cannot delete this branch');
    repo.setBranch(branch, null, call.account);
    return noContent();
  },
};
