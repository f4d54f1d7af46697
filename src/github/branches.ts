import { z } from 'zod';
import type { PullContext, RepoContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { queryPull, queryRepository } from './graphql.js';
import { whyLongLived, whyShared } from './long-lived-branch.js';
import { readBack } from './read-back.js';
import { findPullOfBranch } from './repository.js';
import { list, write } from './rest.js';
import { refTip } from './values.js';

/** Asks GitHub to merge the base into the branch. It does nothing if the branch is no longer at `expectedHead`. */
export async function updateBranch(ctx: PullContext, expectedHead: string): Promise<{ refused?: string }> {
  async function hasMoved(): Promise<boolean> {
    const { headRefOid, headRef } = await queryPull(
      ctx,
      { action: 'read the pull request', fields: 'headRefOid headRef { target { oid } }' },
      z.object({ headRefOid: z.string(), headRef: refTip }),
    );
    return (headRef ?? headRefOid) !== expectedHead;
  }

  if (await hasMoved()) return {};
  const call = {
    action: 'update the branch',
    route: 'PUT /repos/{owner}/{repo}/pulls/{pull_number}/update-branch',
    params: { pull_number: ctx.ref.number },
    body: { expected_head_sha: expectedHead },
  };
  const outcome = await orRefusal(write(ctx, call, z.unknown()));
  if (outcome instanceof Refusal) {
    return /no new commits/i.test(outcome.reason) || (await hasMoved()) ? {} : { refused: outcome.reason };
  }
  // GitHub finishes in the background. If it takes longer than this, a later read sees the new head.
  await readBack(ctx, hasMoved, Boolean);
  return {};
}

export interface Deletion {
  branch: string;
  /** Pull requests that target the deleted branch are retargeted to this one. */
  base: string;
  expectedTip: string;
}

export interface DeleteResult {
  deleted: boolean;
  reason?: string;
}

/** Deletes the branch of a merged pull request, but only if it is plainly that pull request's own. */
export async function deleteBranch(ctx: PullContext, deletion: Deletion): Promise<DeleteResult> {
  const { branch, base } = deletion;
  const atFirst = await resultWithoutDeleting(ctx, deletion);
  if (atFirst) return atFirst;
  const openPull = await findPullOfBranch(ctx, branch);
  if (openPull !== null) return { deleted: false, reason: `#${openPull} is still open from ${branch}` };

  const own = { number: ctx.ref.number, branch };
  const obstacle =
    (await whyLongLived(ctx, own)) ??
    (await whyShared(ctx, own)) ??
    (await retargetStacked(ctx, branch, base));
  if (obstacle) return { deleted: false, reason: obstacle };
  // GitHub cannot make the deletion depend on the branch's tip, so the tip is checked again just before it.
  const atLast = await resultWithoutDeleting(ctx, deletion);
  if (atLast) return atLast;

  const route = 'DELETE /repos/{owner}/{repo}/git/refs/{ref}';
  const call = { action: 'delete the branch', route, params: { ref: `heads/${branch}` } };
  const outcome = await orRefusal(write(ctx, call, z.unknown()));
  const look = (): Promise<DeleteResult | null> => resultWithoutDeleting(ctx, deletion);
  if (outcome instanceof Refusal) return (await look()) ?? { deleted: false, reason: outcome.reason };
  return (await readBack(ctx, look, Boolean)) ?? { deleted: false, reason: `GitHub still lists ${branch}` };
}

/** Returns the result if the branch is already gone or must stay, and null if it can be deleted. */
async function resultWithoutDeleting(
  ctx: RepoContext,
  { branch, expectedTip }: Deletion,
): Promise<DeleteResult | null> {
  const { defaultBranchRef, ref: tip } = await queryRepository(
    ctx,
    {
      action: 'read the branch',
      fields: 'defaultBranchRef { name } ref(qualifiedName: $ref) { target { oid } }',
      strings: { ref: `refs/heads/${branch}` },
    },
    z.object({ defaultBranchRef: z.object({ name: z.string() }), ref: refTip }),
  );
  if (tip === null) return { deleted: true };
  if (branch === defaultBranchRef.name) return { deleted: false, reason: `${branch} is the default branch` };
  return tip === expectedTip
    ? null
    : { deleted: false, reason: `${branch} has commits that were not merged` };
}

/** Retargets the pull requests that deleting the branch would close. Returns the reason if one cannot be moved. */
async function retargetStacked(ctx: RepoContext, branch: string, base: string): Promise<string | null> {
  const params = { base: branch, state: 'open' };
  const listing = { action: 'list pull requests', route: 'GET /repos/{owner}/{repo}/pulls', params };
  const stacked = await list(ctx, listing, z.array(z.object({ number: z.number() })));
  if (stacked.isTruncated) return `too many pull requests target ${branch}`;
  for (const { number } of stacked.items) {
    const obstacle = await retarget(ctx, number, base);
    if (obstacle) return obstacle;
  }
  return null;
}

/** Changes a pull request's base. Returns null, or the reason why that failed. */
export async function retarget(ctx: RepoContext, number: number, base: string): Promise<string | null> {
  const route = 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}';
  const call = { action: 'retarget a pull request', route, params: { pull_number: number }, body: { base } };
  const moved = await orRefusal(write(ctx, call, z.object({ base: z.object({ ref: z.string() }) })));
  if (moved instanceof Refusal) return `#${number} cannot be retargeted: ${moved.reason}`;
  return moved.base.ref === base ? null : `#${number} still targets ${moved.base.ref}`;
}
