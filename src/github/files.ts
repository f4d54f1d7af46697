import { z } from 'zod';
import { PassingError, TogreenError } from '../core/errors.js';
import type { PullContext, RepoContext } from './client.js';
import { queryRepository } from './graphql.js';
import { list } from './rest.js';
import { optionalSha } from './values.js';

const BLOB = '... on Blob { text isTruncated }';

/** Empty for anything that is not a file. */
const blob = z.object({ text: z.string().nullish(), isTruncated: z.boolean().optional() }).nullable();

function textOf(path: string, file: z.infer<typeof blob>): string | undefined {
  if (file?.text === null || file?.isTruncated) {
    throw new TogreenError(`${path} is binary or too large to read. Save it as a small UTF-8 text file.`);
  }
  return file?.text;
}

const names = z.object({ entries: z.array(z.object({ name: z.string() })).optional() }).nullable();

/** The first of these files that the default branch has, in `.github` in any letter case. `name` is its path. */
export async function readDefaultBranchFile(
  ctx: RepoContext,
  paths: string[],
): Promise<{ name: string; text: string } | null> {
  if (paths.length === 0) return null;
  const { folder, ...files } = await queryRepository(
    ctx,
    {
      action: 'read files of the default branch',
      fields: [
        'folder: object(expression: "HEAD:.github") { ... on Tree { entries { name } } }',
        ...paths.map((_, index) => `file${index}: object(expression: $file${index}) { ${BLOB} }`),
      ].join('\n'),
      strings: Object.fromEntries(paths.map((path, index) => [`file${index}`, `HEAD:${path}`])),
    },
    z.object({ folder: names }).catchall(blob),
  );
  for (const [index, name] of paths.entries()) {
    const text = textOf(name, files[`file${index}`] ?? null);
    if (text !== undefined) return { name, text };
  }
  const present = (folder?.entries ?? []).map(({ name }) => `.github/${name}`);
  const respelt = paths.flatMap((path) =>
    present.filter((other) => other.toLowerCase() === path.toLowerCase()),
  );
  return respelt.some((path) => !paths.includes(path)) ? readDefaultBranchFile(ctx, respelt) : null;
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
