import { z } from 'zod';
import { PassingError, TogreenError } from '../core/errors.js';
import type { Actor } from '../core/facts.js';
import type { PullContext, RepoContext } from './client.js';
import { queryRepository } from './graphql.js';
import { get, list } from './rest.js';
import { author, AUTHOR, optionalSha, time } from './values.js';

export { readChecks } from './checks.js';

export interface Repository {
  cloneUrl: string;
  defaultBranch: string;
  canPush: boolean;
  isArchived: boolean;
}

export async function readRepository(ctx: RepoContext): Promise<Repository> {
  const repository = await get(
    ctx,
    { action: 'read the repository', route: 'GET /repos/{owner}/{repo}' },
    z.object({
      clone_url: z.string(),
      default_branch: z.string(),
      archived: z.boolean(),
      permissions: z.object({ pull: z.boolean(), push: z.boolean() }).optional(),
    }),
  );
  const { permissions } = repository;
  return {
    cloneUrl: repository.clone_url,
    defaultBranch: repository.default_branch,
    // An App's token has no role, not even "pull", although it has just read this. Only a push can tell.
    canPush: permissions?.pull ? permissions.push : true,
    isArchived: repository.archived,
  };
}

const BLOB = '... on Blob { text isTruncated }';

/** Empty for anything that is not a file. */
const blob = z.object({ text: z.string().nullish(), isTruncated: z.boolean().optional() }).nullable();

function textOf(path: string, file: z.infer<typeof blob>): string | undefined {
  if (file?.text === null || file?.isTruncated) {
    throw new TogreenError(`${path} is binary or too large to read. Save it as a small UTF-8 text file.`);
  }
  return file?.text;
}

/** The first of these files that the default branch has. `name` is its path. */
export async function readDefaultBranchFile(
  ctx: RepoContext,
  paths: string[],
): Promise<{ name: string; text: string } | null> {
  if (paths.length === 0) return null;
  const files = await queryRepository(
    ctx,
    {
      action: 'read files of the default branch',
      fields: paths
        .map((_, index) => `file${index}: object(expression: $file${index}) { ${BLOB} }`)
        .join('\n'),
      strings: Object.fromEntries(paths.map((path, index) => [`file${index}`, `HEAD:${path}`])),
    },
    z.record(z.string(), blob),
  );
  for (const [index, name] of paths.entries()) {
    const text = textOf(name, files[`file${index}`] ?? null);
    if (text !== undefined) return { name, text };
  }
  return null;
}

const WORKFLOWS = '.github/workflows';

export async function readWorkflowFiles(
  ctx: RepoContext,
  sha: string,
): Promise<{ path: string; text: string }[]> {
  const { commit, folder } = await queryRepository(
    ctx,
    {
      action: 'read the workflow files',
      fields: `commit: object(expression: $sha) { oid }
        folder: object(expression: $folder) { ... on Tree { entries { name object { ${BLOB} } } } }`,
      strings: { sha, folder: `${sha}:${WORKFLOWS}` },
    },
    z.object({
      commit: optionalSha,
      folder: z
        .object({ entries: z.array(z.object({ name: z.string(), object: blob })).optional() })
        .nullable(),
    }),
  );
  if (!commit) throw new PassingError(`GitHub does not know the commit ${sha} yet. Try again shortly.`);
  return (folder?.entries ?? [])
    .filter(({ name }) => /\.ya?ml$/.test(name))
    .flatMap(({ name, object }) => {
      const path = `${WORKFLOWS}/${name}`;
      const text = textOf(path, object);
      return text === undefined ? [] : { path, text };
    });
}

/** The newest open pull request from this branch. A fork's branch of the same name does not count. */
export async function findPullOfBranch(ctx: RepoContext, branch: string): Promise<number | null> {
  const params = { head: `${ctx.ref.owner}:${branch}`, state: 'open' };
  const call = { action: 'list pull requests', route: 'GET /repos/{owner}/{repo}/pulls', params };
  const [newest] = await get(ctx, call, z.array(z.object({ number: z.number() })));
  return newest?.number ?? null;
}

const RECENT_MS = 30 * 24 * 3_600_000;

/** The bots that reviewed or commented on the latest pull requests within the last 30 days. */
export async function recentBotActors(ctx: RepoContext): Promise<Actor[]> {
  const posts = z.object({ nodes: z.array(z.object({ author, createdAt: time })) });
  const { pullRequests } = await queryRepository(
    ctx,
    {
      action: 'read recent pull requests',
      fields: `pullRequests(first: 30, orderBy: { field: UPDATED_AT, direction: DESC }) {
        nodes {
          reviews(last: 50) { nodes { ${AUTHOR} createdAt } }
          comments(last: 50) { nodes { ${AUTHOR} createdAt } }
        }
      }`,
    },
    z.object({ pullRequests: z.object({ nodes: z.array(z.object({ reviews: posts, comments: posts })) }) }),
  );
  const since = Date.now() - RECENT_MS;
  const byBots = pullRequests.nodes
    .flatMap(({ reviews, comments }) => [...reviews.nodes, ...comments.nodes])
    .filter((post) => post.author.isBot && post.createdAt >= since);
  return [...new Map(byBots.map((post) => [post.author.login, post.author])).values()];
}

/** GitHub lists at most 3,000 files of a pull request. */
const MAX_FILE_PAGES = 30;

/** The paths that the pull request changes. A renamed file appears under both names. */
export async function readChangedFiles(ctx: PullContext): Promise<string[]> {
  const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}/files';
  const call = { action: 'read the changed files', route, params: { pull_number: ctx.ref.number } };
  const file = z.object({ filename: z.string(), previous_filename: z.string().optional() });
  const { items } = await list(ctx, call, z.array(file), MAX_FILE_PAGES);
  return items.flatMap(({ filename, previous_filename }) =>
    previous_filename ? [filename, previous_filename] : filename,
  );
}
