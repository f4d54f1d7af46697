import { z } from 'zod';
import type { MergeMethod } from '../core/settings.js';
import type { PullContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { mutate, queryPull } from './graphql.js';
import { readBack } from './read-back.js';
import { get, write } from './rest.js';
import { MERGEABLE_STATES } from './rules.js';
import { stackObstacle } from './stack.js';
import { optionalSha } from './values.js';

export interface Merge {
  /** The head that was verified. No other is merged. */
  sha: string;
  method: MergeMethod;
}

export type MergeResult =
  | { kind: 'merged'; sha: string }
  | { kind: 'enqueued' }
  | { kind: 'pending' }
  /** `passing`: reading the pull request afresh and trying again may succeed. */
  | { kind: 'refused'; reason: string; passing: boolean };

const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';

const STANDING =
  'id state headRefOid mergeCommit { oid } mergeStateStatus isMergeQueueEnabled isInMergeQueue';

const standing = z.object({
  id: z.string(),
  state: z.string(),
  headRefOid: z.string(),
  mergeCommit: optionalSha,
  mergeStateStatus: z.string(),
  isMergeQueueEnabled: z.boolean(),
  isInMergeQueue: z.boolean(),
});
type Standing = z.infer<typeof standing>;

/** Merges, or enqueues where the base has a merge queue. After `pending`, call it again. */
export async function mergePull(ctx: PullContext, merge: Merge): Promise<MergeResult> {
  const pull = await readStanding(ctx);
  const settled = settledResult(pull, merge);
  if (settled) return settled;
  const obstacle = await stackObstacle(ctx);
  if (obstacle) return refused(obstacle, false);

  let outcome = await orRefusal(mergeInBackground(ctx, merge, pull));
  if (outcome instanceof Refusal && outcome.status === 404) {
    outcome = await orRefusal(
      pull.isMergeQueueEnabled ? enqueue(ctx, merge, pull) : mergeAtOnce(ctx, merge, pull),
    );
  }
  if (outcome instanceof Refusal) outcome = refused(outcome.reason);
  if (outcome.kind !== 'refused') return outcome;
  // An earlier attempt, whose answer was lost, may have gone through in the meantime.
  return settledResult(await readStanding(ctx), merge) ?? outcome;
}

function readStanding(ctx: PullContext): Promise<Standing> {
  return queryPull(ctx, { action: 'read the pull request', fields: STANDING }, standing);
}

/** The result, if there is nothing left to ask for. */
function settledResult(pull: Standing, { sha }: Merge): MergeResult | null {
  if (pull.headRefOid !== sha) return refused(`the head has moved to ${pull.headRefOid.slice(0, 7)}`, true);
  if (pull.state === 'MERGED') return { kind: 'merged', sha: pull.mergeCommit ?? sha };
  if (pull.state === 'CLOSED') return refused('the pull request is closed', false);
  return pull.isInMergeQueue ? { kind: 'enqueued' } : null;
}

const PASSING = /branch was modified|head branch is out of date|already in progress|try .*again/i;

function refused(reason: string, passing = PASSING.test(reason)): MergeResult {
  return { kind: 'refused', reason, passing };
}

const progress = z.discriminatedUnion('status', [
  z.object({
    status: z.literal('pending'),
    details: z.object({ uuid: z.string(), expected_head_sha: z.string() }),
  }),
  z.object({ status: z.literal('merged'), details: z.object({ sha: z.string() }) }),
  z.object({ status: z.literal('enqueued') }),
  z.object({ status: z.literal('failed'), details: z.object({ message: z.string() }) }),
]);
type Progress = z.infer<typeof progress>;

async function mergeInBackground(
  ctx: PullContext,
  { sha, method }: Merge,
  pull: Standing,
): Promise<MergeResult> {
  const call = {
    action: 'merge the pull request',
    route: `PUT ${PULL}/merge-async`,
    params: { pull_number: ctx.ref.number },
    // A merge queue has its own method.
    body: { sha, bypass_rules: false, ...(!pull.isMergeQueueEnabled && { merge_method: method }) },
  };
  const answer = await orRefusal(write(ctx, call, progress), 409);
  // A 409 describes the request that is already under way.
  const started = answer instanceof Refusal ? progress.safeParse(answer.data).data : answer;
  if (!started) return refused('GitHub reports a conflicting merge request', true);
  if (started.status !== 'pending') return resultOf(started);
  if (started.details.expected_head_sha !== sha)
    return refused('a merge of another commit is under way', true);

  const params = { ...call.params, uuid: started.details.uuid };
  const poll = { action: 'follow the merge', route: `GET ${PULL}/merge-async/{uuid}`, params };
  const latest = await orRefusal(
    readBack(
      ctx,
      () => get(ctx, poll, progress),
      ({ status }) => status !== 'pending',
    ),
    404,
  );
  return latest instanceof Refusal ? { kind: 'pending' } : resultOf(latest);
}

function resultOf(state: Progress): MergeResult {
  if (state.status === 'merged') return { kind: 'merged', sha: state.details.sha };
  return state.status === 'failed' ? refused(state.details.message) : { kind: state.status };
}

const ENQUEUE = `mutation ($id: ID!, $sha: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $sha }) { clientMutationId }
}`;

async function enqueue(ctx: PullContext, merge: Merge, { id }: Standing): Promise<MergeResult> {
  await mutate(ctx, { action: 'join the merge queue', document: ENQUEUE, variables: { id, sha: merge.sha } });
  const look = async (): Promise<MergeResult | null> => settledResult(await readStanding(ctx), merge);
  return (await readBack(ctx, look, Boolean)) ?? { kind: 'pending' };
}

async function mergeAtOnce(ctx: PullContext, { sha, method }: Merge, pull: Standing): Promise<MergeResult> {
  // This endpoint lets an admin's token past the rules without a word, so GitHub must call the merge allowed.
  const state = pull.mergeStateStatus.toLowerCase();
  if (!MERGEABLE_STATES.includes(state)) {
    return refused(`GitHub gives the merge state as "${state}"`, state === 'unknown');
  }
  const call = {
    action: 'merge the pull request',
    route: `PUT ${PULL}/merge`,
    params: { pull_number: ctx.ref.number },
    body: { sha, merge_method: method },
  };
  const merged = await write(ctx, call, z.object({ merged: z.literal(true), sha: z.string() }));
  return { kind: 'merged', sha: merged.sha };
}
