import { z } from 'zod';
import type { PullContext, RepoContext } from './client.js';
import { graphqlError, graphqlFailure, parseAnswer, refusalStatusOf } from './failures.js';

export interface Operation {
  /** What it is for, to complete "The token may not …". */
  action: string;
  document: string;
  variables?: Record<string, unknown>;
  /** Fields that GitHub may refuse or fail to find, which are then null. Any other error fails the call. */
  optional?: string[];
}

const envelope = z.object({ data: z.unknown().optional(), errors: z.array(graphqlError).default([]) });

export async function query<T>(ctx: RepoContext, operation: Operation, schema: z.ZodType<T>): Promise<T> {
  const { github, ref } = ctx;
  const { action, document, variables, optional = [] } = operation;
  const attempt = { ref, action };
  const answer = await github.send(ctx, {
    action,
    route: `POST ${github.graphqlUrl}`,
    body: { query: document, variables },
  });
  const { data, errors } = parseAnswer(attempt, envelope, answer.data);
  const failures = errors
    .filter((error) => !(refusalStatusOf(error) && optional.some((field) => error.path?.includes(field))))
    .map((error) => ({ ...error, message: github.redact(error.message) }));
  if (failures.length > 0) throw graphqlFailure(attempt, answer, failures, data !== undefined);
  return parseAnswer(attempt, schema, data);
}

export async function mutate(ctx: RepoContext, operation: Operation): Promise<void> {
  await ctx.github.waitForTurnToWrite(ctx);
  await query(ctx, operation, z.unknown());
}

/** Reads `fields` of the repository. `strings` are further variables, all of type `String!`. */
export async function queryRepository<T>(
  ctx: RepoContext,
  { action, fields, strings = {} }: { action: string; fields: string; strings?: Record<string, string> },
  schema: z.ZodType<T>,
): Promise<T> {
  const declarations = Object.keys(strings).map((name) => `, $${name}: String!`);
  const document = `query ($owner: String!, $repo: String!${declarations.join('')}) {
    repository(owner: $owner, name: $repo) { ${fields} }
  }`;
  const variables = { owner: ctx.ref.owner, repo: ctx.ref.repo, ...strings };
  return (await query(ctx, { action, document, variables }, z.object({ repository: schema }))).repository;
}

/** Reads `fields` of the pull request. */
export async function queryPull<T>(
  ctx: PullContext,
  { fields, ...operation }: { action: string; fields: string; optional?: string[] },
  schema: z.ZodType<T>,
): Promise<T> {
  const document = `query ($owner: String!, $repo: String!, $number: Int!) {
    repository(owner: $owner, name: $repo) { pullRequest(number: $number) { ${fields} } }
  }`;
  const answer = z.object({ repository: z.object({ pullRequest: schema }) });
  const { repository } = await query(ctx, { ...operation, document, variables: pullVariables(ctx) }, answer);
  return repository.pullRequest;
}

export function pullVariables({ ref }: PullContext): Record<string, unknown> {
  return { owner: ref.owner, repo: ref.repo, number: ref.number };
}
