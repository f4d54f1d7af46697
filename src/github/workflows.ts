// Reads a repository's Actions workflows.
import { z } from 'zod';
import { PassingError } from '../core/errors.js';
import { parseWorkflow, type WorkflowFile } from '../core/pull/ci/workflow-file.js';
import type { PullContext, RepoContext } from './client.js';
import { type EarlierChecks, RECENT_CHECKS, recentChecks } from './earlier-checks.js';
import { orRefusal, Refusal } from './failures.js';
import { queryRepository } from './graphql.js';
import { list } from './rest.js';
import { optionalSha } from './values.js';

export const WORKFLOWS_FOLDER = '.github/workflows';
const FILES = `commit: object(expression: $sha) { oid }
  folder: object(expression: $folder) { ... on Tree { entries { name object { ... on Blob { text } } } } }`;

const entry = z.object({ name: z.string(), object: z.object({ text: z.string().nullish() }).nullable() });
const files = z.object({
  commit: optionalSha,
  folder: z.object({ entries: z.array(entry).optional() }).nullable(),
});

export async function readWorkflows(ctx: RepoContext, sha: string): Promise<WorkflowFile[]> {
  const strings = { sha, folder: `${sha}:${WORKFLOWS_FOLDER}` };
  return workflowsIn(
    await queryRepository(ctx, { action: 'read the workflow files', fields: FILES, strings }, files),
    sha,
  );
}

/** Reads the head's workflow files and the checks of the last head before it, in one request. */
export async function readWorkflowsAndEarlierChecks(
  ctx: PullContext,
  head: string,
): Promise<{ workflows: WorkflowFile[]; earlier: EarlierChecks | null }> {
  const answer = await queryRepository(
    ctx,
    {
      action: 'read the workflow files',
      fields: `${FILES} pullRequest(number: ${ctx.ref.number}) { ${RECENT_CHECKS} }`,
      strings: { sha: head, folder: `${head}:${WORKFLOWS_FOLDER}` },
      optional: ['statusCheckRollup'],
    },
    files.extend({ pullRequest: recentChecks }),
  );
  const earlier = answer.pullRequest.findLast(({ sha }) => sha !== head) ?? null;
  return { workflows: workflowsIn(answer, head), earlier };
}

function workflowsIn({ commit, folder }: z.infer<typeof files>, sha: string): WorkflowFile[] {
  if (!commit) throw new PassingError(`GitHub does not know the commit ${sha} yet. Try again shortly.`);
  return (folder?.entries ?? [])
    .filter(({ name, object }) => /\.ya?ml$/.test(name) && object?.text !== undefined)
    .map(({ name, object }) => parseWorkflow(`${WORKFLOWS_FOLDER}/${name}`, object?.text ?? ''));
}

/** Returns the paths of the workflows that someone has switched off. */
export async function readDisabledWorkflows(ctx: RepoContext): Promise<string[]> {
  const call = {
    action: 'read the workflows',
    route: 'GET /repos/{owner}/{repo}/actions/workflows',
    params: {},
  };
  const page = z
    .object({ workflows: z.array(z.object({ path: z.string(), state: z.string() })) })
    .transform(({ workflows }) => workflows);
  const listing = await orRefusal(list(ctx, call, page), 403, 404);
  if (listing instanceof Refusal) return [];
  return listing.items.filter(({ state }) => state.startsWith('disabled')).map(({ path }) => path);
}
