import { z } from 'zod';
import { TogreenError } from '../core/errors.js';
import type { RepoContext } from './client.js';
import { pageInfo } from './connection.js';
import { queryRepository } from './graphql.js';
import { PageSize } from './page-size.js';
import { author, AUTHOR, labelNames, LABELS, optionalSha, pullState, refTip } from './values.js';

const FIELDS = `number title url state isCrossRepository ${AUTHOR}
  headRefName headRefOid headRef { target { oid } } baseRefName
  mergeable mergeCommit { oid } ${LABELS}`;

const pullSummary = z
  .object({
    number: z.number(),
    title: z.string(),
    url: z.string(),
    state: pullState,
    isCrossRepository: z.boolean(),
    author,
    headRefName: z.string(),
    headRefOid: z.string(),
    headRef: refTip,
    baseRefName: z.string(),
    mergeable: z.string(),
    mergeCommit: optionalSha,
    labels: labelNames,
  })
  .transform(({ isCrossRepository, headRefName, headRefOid, headRef, baseRefName, mergeable, ...pull }) => ({
    ...pull,
    isFork: isCrossRepository,
    branch: headRefName,
    head: headRefOid,
    branchTip: headRef,
    base: baseRefName,
    isConflicting: mergeable === 'CONFLICTING',
  }));

/** The few fields of a pull request that a queue or a stack needs. Reading a hundred costs one GraphQL point. */
export type PullSummary = z.infer<typeof pullSummary>;

const page = z
  .object({ pullRequests: z.object({ nodes: z.array(pullSummary), pageInfo }) })
  .transform(({ pullRequests }) => pullRequests);

/** A queue's whole list must fit into one Temporal payload, which holds at most 2 MB. */
const MOST_QUEUED = 300;

/** An App cannot see the branch of a private fork. */
const LISTING = { action: 'list pull requests', optional: ['headRef'] };

/** Lists the open pull requests that have this label, oldest first. */
export async function pullsWithLabel(ctx: RepoContext, label: string): Promise<PullSummary[]> {
  const pulls: PullSummary[] = [];
  const size = new PageSize();
  let after: string | null = null;
  const readPage = (count: number): Promise<z.infer<typeof page>> => {
    const fields = `pullRequests(
      states: OPEN, labels: [$label], orderBy: { field: CREATED_AT, direction: ASC },
      first: ${count} ${after === null ? '' : ', after: $after'}
    ) { pageInfo { hasNextPage endCursor } nodes { ${FIELDS} } }`;
    return queryRepository(
      ctx,
      { ...LISTING, fields, strings: { label, ...(after !== null && { after }) } },
      page,
    );
  };
  while (pulls.length < MOST_QUEUED) {
    const found = await size.read(readPage);
    pulls.push(...found.nodes);
    if (!found.pageInfo.hasNextPage) return pulls;
    after = found.pageInfo.endCursor;
  }
  throw new TogreenError(
    `More than ${MOST_QUEUED} open pull requests have the label ${label}, which is more than a queue holds. ` +
      'Give some of them another label and drain that one with --label.',
  );
}

export async function pullsByNumber(ctx: RepoContext, numbers: number[]): Promise<PullSummary[]> {
  if (numbers.length === 0) return [];
  const fields = numbers
    .map((number) => `pull${number}: pullRequest(number: ${number}) { ${FIELDS} }`)
    .join('\n');
  const pulls = await queryRepository(ctx, { ...LISTING, fields }, z.record(z.string(), pullSummary));
  return numbers.flatMap((number) => pulls[`pull${number}`] ?? []);
}

/** Lists the pull requests from this branch (`head`) or into it (`base`), newest first. Forks are left out. */
export async function pullsAtBranch(
  ctx: RepoContext,
  side: 'head' | 'base',
  branch: string,
  states: ('OPEN' | 'CLOSED' | 'MERGED')[],
): Promise<PullSummary[]> {
  const fields = `pullRequests(
    ${side}RefName: $branch, states: [${states.join(', ')}], orderBy: { field: CREATED_AT, direction: DESC }, first: 30
  ) { pageInfo { hasNextPage endCursor } nodes { ${FIELDS} } }`;
  const { nodes } = await queryRepository(ctx, { ...LISTING, fields, strings: { branch } }, page);
  return nodes.filter(({ isFork }) => !isFork);
}
