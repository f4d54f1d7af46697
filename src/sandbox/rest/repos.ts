import { ApiError } from '../model/errors.js';
import { noContent, ok, type Routes } from './call.js';
import { repoJson } from './shapes.js';
import { permissionsJson } from './users.js';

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
