import { posix } from 'node:path';
import type { Answer } from '../http/exchange.js';
import { ApiError, found } from '../model/errors.js';
import { nodeId } from '../model/format.js';
import type { Repo } from '../model/repo.js';
import { noContent, ok, type Call, type Json, type Routes } from './call.js';
import { apiUrl, commitJson, repoJson } from './shapes.js';
import { permissionsJson } from './users.js';

const MAX_INLINE_BYTES = 1024 * 1024;

function entryJson(repo: Repo, path: string, sha: string, content: Buffer | null): Json {
  const url = apiUrl(repo, `/contents/${encodeURI(path)}`);
  return {
    type: content ? 'file' : 'dir',
    name: posix.basename(path),
    path,
    sha,
    size: content?.length ?? 0,
    url,
    git_url: null,
    html_url: null,
    download_url: null,
    _links: { self: url, git: null, html: null },
  };
}

function contents(call: Call): Answer {
  const repo = call.repo('contents:read');
  const path = call.param('path');
  const oid = found(repo.git.resolve(`${repo.sha(call.query('ref'))}:${path}`));
  const content = repo.git.blob(oid);
  if (!content) {
    const entries = repo.git.entries(oid);
    return ok(
      entries.map((each) => entryJson(repo, posix.join(path, each.name), each.oid, repo.git.blob(each.oid))),
    );
  }
  if (call.accepts('raw')) {
    return {
      status: 200,
      headers: { 'content-type': 'application/vnd.github.raw; charset=utf-8' },
      bytes: content,
    };
  }
  const encoded =
    content.length > MAX_INLINE_BYTES
      ? { encoding: 'none', content: '' }
      : { encoding: 'base64', content: content.toString('base64').replace(/.{1,60}/g, '$&\n') };
  return ok({ ...entryJson(repo, path, oid, content), ...encoded });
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

  'GET R/contents/{path}': contents,

  'GET R/commits/{ref}': (call) => {
    const repo = call.repo('contents:read');
    return ok(commitJson(repo, repo.git.commit(repo.sha(call.param('ref')))));
  },

  'GET R/git/ref/{ref}': (call) => {
    const repo = call.repo('contents:read');
    const ref = `refs/${call.param('ref')}`;
    const sha = found(repo.git.resolve(ref));
    const object = { type: 'commit', sha, url: apiUrl(repo, `/git/commits/${sha}`) };
    return ok({ ref, node_id: nodeId('REF', `${repo.id}:${ref}`), url: apiUrl(repo, `/git/${ref}`), object });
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
