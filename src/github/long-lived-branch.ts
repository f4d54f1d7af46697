// Tells a branch that was made for one pull request from one that outlives it, such as `develop`.
import { z } from 'zod';
import type { RepoContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { queryRepository } from './graphql.js';
import { protection, PROTECTION } from './protection.js';
import { get, list, type Listing } from './rest.js';
import { readRuleTypes } from './rules.js';
import { time } from './values.js';

const LONG_LIVED_NAME =
  /^(?:main|master|trunk|dev|devel|develop|development|next|canary|beta|alpha|nightly|stable|staging|stage|qa|uat|preprod|prod|production|integration|gh-pages|releases?|(?:releases?|stable|support|maintenance|maint|lts|env)\/.+|(?:(?:release|stable|maint)-)?v?\d+(?:\.(?:\d+|x))+(?:-stable)?|v\d+)$/i;

/** Other rules, such as signed commits, are often set on every branch. */
const GUARDING_RULES = ['deletion', 'pull_request', 'merge_queue'];

const listedPull = z.object({
  number: z.number(),
  user: z.object({ login: z.string() }).nullable(),
  merged_at: time.nullable(),
});
type ListedPull = z.infer<typeof listedPull>;

/** A pull request and the branch that it comes from. */
interface PullBranch {
  number: number;
  branch: string;
}

/** Returns the evidence that a pull request's branch is long-lived, or null if there is none. */
export async function whyLongLived(ctx: RepoContext, { number, branch }: PullBranch): Promise<string | null> {
  if (LONG_LIVED_NAME.test(branch)) return `${branch} is named like a long-lived branch`;
  if (await isProtected(ctx, branch)) return `${branch} is protected`;

  const [from, into] = await Promise.all([
    listPulls(ctx, { state: 'closed', head: `${ctx.ref.owner}:${branch}` }),
    listPulls(ctx, { state: 'closed', base: branch }),
  ]);
  if (into.isTruncated) return `many pull requests have targeted ${branch}`;
  const isOtherMerge = (pull: ListedPull): boolean => pull.number !== number && pull.merged_at !== null;
  if (![...from.items, ...into.items].some(isOtherMerge)) return null;

  // A name such as `patch-1` is used again and again, and what became of a former branch says nothing of this one.
  const createdAt = await readCreationTime(ctx, branch);
  const counts = (pull: ListedPull): boolean => isOtherMerge(pull) && (pull.merged_at ?? 0) >= createdAt;
  const earlier = from.items.find(counts);
  if (earlier) return `${branch} lived on after #${earlier.number} was merged from it`;
  // A pull request that is stacked on this one comes later, and may be merged into it.
  const collected = into.items.find((pull) => counts(pull) && pull.number < number);
  return collected ? `${branch} collects other pull requests, such as #${collected.number}` : null;
}

/** Returns the evidence that others work on a pull request's branch too, or null if there is none. */
export async function whyShared(ctx: RepoContext, { number, branch }: PullBranch): Promise<string | null> {
  const route = 'GET /repos/{owner}/{repo}/pulls/{pull_number}';
  const [own, into] = await Promise.all([
    get(ctx, { action: 'read the pull request', route, params: { pull_number: number } }, listedPull),
    listPulls(ctx, { state: 'open', base: branch }),
  ]);
  if (into.isTruncated) return `too many pull requests target ${branch}`;
  const other = into.items.find(({ user }) => !user || user.login !== own.user?.login);
  return other ? `#${other.number} by ${other.user?.login ?? 'ghost'} targets ${branch}` : null;
}

function listPulls(ctx: RepoContext, params: Record<string, string>): Promise<Listing<ListedPull>> {
  const call = { action: 'list pull requests', route: 'GET /repos/{owner}/{repo}/pulls', params };
  return list(ctx, call, z.array(listedPull), 1);
}

async function isProtected(ctx: RepoContext, branch: string): Promise<boolean> {
  const { ref } = await queryRepository(
    ctx,
    {
      action: "read the branch's rules",
      fields: `ref(qualifiedName: $ref) { ${PROTECTION} }`,
      strings: { ref: `refs/heads/${branch}` },
      optional: ['refUpdateRule', 'branchProtectionRule'],
    },
    z.object({ ref: z.object({ refUpdateRule: protection, branchProtectionRule: protection }).nullable() }),
  );
  if (ref?.refUpdateRule ?? ref?.branchProtectionRule) return true;
  return (await readRuleTypes(ctx, branch)).some((type) => GUARDING_RULES.includes(type));
}

/** Returns zero if GitHub does not say, so that every earlier pull request counts. */
async function readCreationTime(ctx: RepoContext, branch: string): Promise<number> {
  const params = { ref: `refs/heads/${branch}`, activity_type: 'branch_creation' };
  const call = { action: "read the branch's pushes", route: 'GET /repos/{owner}/{repo}/activity', params };
  const newestFirst = await orRefusal(get(ctx, call, z.array(z.object({ timestamp: time }))));
  return newestFirst instanceof Refusal ? 0 : (newestFirst[0]?.timestamp ?? 0);
}
