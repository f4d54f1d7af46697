import { z } from 'zod';
import { PassingError } from '../../core/errors.js';
import type { RepoContext } from '../client.js';
import { query } from '../graphql.js';
import { WATCHING } from './requests.js';

const SMALLEST_SPLIT = 10;

export interface PullQuery<Pull> {
  /** The name of the GraphQL operation. */
  name: string;
  fields: string;
  pull: z.ZodType<Pull>;
  optional?: string[];
}

/**
 * Reads the same fields of many pull requests in one query. GitHub ends a query after 10 s, so one that fails is
 * split in two.
 */
export async function queryPulls<Pull>(
  ctx: RepoContext,
  pullQuery: PullQuery<Pull>,
  numbers: number[],
): Promise<[number, Pull][]> {
  try {
    return numbers.length === 0 ? [] : await queryAtOnce(ctx, pullQuery, numbers);
  } catch (error) {
    const mayBeTooLarge = error instanceof PassingError && error.retryAt === undefined;
    if (!mayBeTooLarge || numbers.length <= SMALLEST_SPLIT) throw error;
    const middle = Math.ceil(numbers.length / 2);
    const first = await queryPulls(ctx, pullQuery, numbers.slice(0, middle));
    return [...first, ...(await queryPulls(ctx, pullQuery, numbers.slice(middle)))];
  }
}

async function queryAtOnce<Pull>(
  ctx: RepoContext,
  { name, fields, pull, optional }: PullQuery<Pull>,
  numbers: number[],
): Promise<[number, Pull][]> {
  const document = `query ${name}($owner: String!, $repo: String!) {
    repository(owner: $owner, name: $repo) {
      ${numbers.map((number) => `n${number}: pullRequest(number: ${number}) { ...${name} }`).join('\n')}
    }
  }
  fragment ${name} on PullRequest { ${fields} }`;
  const variables = { owner: ctx.ref.owner, repo: ctx.ref.repo };
  const { repository } = await query(
    ctx,
    { action: WATCHING, document, variables, optional },
    z.object({ repository: z.record(z.string(), pull) }),
  );
  return Object.entries(repository).map(([alias, found]) => [Number(alias.slice(1)), found]);
}
