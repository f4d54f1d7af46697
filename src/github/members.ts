import { z } from 'zod';
import { TogreenError } from '../core/errors.js';
import type { RepoContext } from './client.js';
import { queryRepository } from './graphql.js';
import { PAGE_SIZE } from './rest.js';
import { author, AUTHOR, optionalSha, refTip } from './values.js';

const FIELDS = `number title url state isCrossRepository ${AUTHOR}
  headRefName headRefOid headRef { target { oid } } baseRefName
  mergeable mergeCommit { oid } labels(first: 100) { nodes { name } }`;

const outline = z
  .object({
    number: z.number(),
    title: z.string(),
    url: z.string(),
    state: z
      .string()
      .toLowerCase()
      .pipe(z.enum(['open', 'closed', 'merged'])),
    isCrossRepository: z.boolean(),
    author,
    headRefName: z.string(),
    headRefOid: z.string(),
    headRef: refTip,
    baseRefName: z.string(),
    mergeable: z.string(),
    mergeCommit: optionalSha,
    labels: z.object({ nodes: z.array(z.object({ name: z.string() })) }),
  })
  .transform(({ isCrossRepository, headRefName, headRefOid, headRef, baseRefName, mergeable, ...pull }) => ({
    ...pull,
    isFork: isCrossRepository,
    branch: headRefName,
    head: headRefOid,
    branchTip: headRef,
    base: baseRefName,
    isConflicting: mergeable === 'CONFLICTING',
    labels: pull.labels.nodes.map(({ name }) => name),
  }));

/** As much of a pull request as a queue or a stack needs. A hundred of them cost one point. */
export type Outline = z.infer<typeof outline>;

const page = z.object({
  pullRequests: z.object({
    nodes: z.array(outline),
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  }),
});

/** All of a queue passes through one payload of Temporal, which ends at 2 MB. */
const MOST_QUEUED = 300;
const action = 'list pull requests';

/** The open ones, oldest first. */
export async function pullsWithLabel(ctx: RepoContext, label: string): Promise<Outline[]> {
  const pulls: Outline[] = [];
  for (let after: string | null = null; pulls.length < MOST_QUEUED;) {
    const fields: string = `pullRequests(
      states: OPEN, labels: [$label], orderBy: { field: CREATED_AT, direction: ASC },
      first: ${PAGE_SIZE} ${after === null ? '' : ', after: $after'}
    ) { pageInfo { hasNextPage endCursor } nodes { ${FIELDS} } }`;
    const strings: Record<string, string> = after === null ? { label } : { label, after };
    const { nodes, pageInfo } = (await queryRepository(ctx, { action, fields, strings }, page)).pullRequests;
    pulls.push(...nodes);
    if (!pageInfo.hasNextPage) return pulls;
    after = pageInfo.endCursor;
  }
  throw new TogreenError(
    `More than ${MOST_QUEUED} open pull requests have the label ${label}, which is more than a queue holds. ` +
      'Give some of them another label and drain that one with --label.',
  );
}

export async function pullsByNumber(ctx: RepoContext, numbers: number[]): Promise<Outline[]> {
  if (numbers.length === 0) return [];
  const fields = numbers
    .map((number) => `pull${number}: pullRequest(number: ${number}) { ${FIELDS} }`)
    .join('\n');
  const pulls = await queryRepository(ctx, { action, fields }, z.record(z.string(), outline));
  return numbers.flatMap((number) => pulls[`pull${number}`] ?? []);
}

/** Those from this branch, or those into it, newest first and without forks. */
export async function pullsAtBranch(
  ctx: RepoContext,
  side: 'head' | 'base',
  branch: string,
  states: ('OPEN' | 'CLOSED' | 'MERGED')[],
): Promise<Outline[]> {
  const fields = `pullRequests(
    ${side}RefName: $branch, states: [${states.join(', ')}], orderBy: { field: CREATED_AT, direction: DESC }, first: 30
  ) { pageInfo { hasNextPage endCursor } nodes { ${FIELDS} } }`;
  const { pullRequests } = await queryRepository(ctx, { action, fields, strings: { branch } }, page);
  return pullRequests.nodes.filter(({ isFork }) => !isFork);
}
