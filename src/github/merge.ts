import { z } from 'zod';
import { PassingError } from '../core/errors.js';
import type { MergeMethod } from '../core/settings.js';
import type { PullContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { mutate, queryPull } from './graphql.js';
import { readBack } from './read-back.js';
import { get, write } from './rest.js';
import { MERGEABLE_STATES } from './rules.js';
import { stackObstacle } from './native-stack.js';
import { optionalSha } from './values.js';

export interface Merge {
  /** The head that togreen verified. GitHub refuses the merge if the head is another commit. */
  sha: string;
  method: MergeMethod;
}

export type MergeResult =
  | { kind: 'merged'; sha: string }
  | { kind: 'enqueued' }
  /** `uuid` names the request that GitHub is still working on. The older endpoints give none. */
  | { kind: 'pending'; uuid?: string }
  /** `passing` means that the refusal is temporary, so a new read and another try may succeed. */
  | { kind: 'refused'; reason: string; passing: boolean };

const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';

const MERGE_STATE =
  'id state headRefOid mergeCommit { oid } mergeStateStatus isMergeQueueEnabled isInMergeQueue';

const mergeState = z.object({
  id: z.string(),
  state: z.string(),
  headRefOid: z.string(),
  mergeCommit: optionalSha,
  mergeStateStatus: z.string(),
  isMergeQueueEnabled: z.boolean(),
  isInMergeQueue: z.boolean(),
});
type MergeState = z.infer<typeof mergeState>;

/** Merges the pull request, or adds it to the base's merge queue. A `pending` result goes on in `followMerge`. */
export async function mergePull(ctx: PullContext, merge: Merge): Promise<MergeResult> {
  const pull = await readMergeState(ctx);
  const settled = resultWithoutMerging(pull, merge);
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
  // An earlier attempt, whose response was lost, may have gone through in the meantime.
  return resultWithoutMerging(await readMergeState(ctx), merge) ?? outcome;
}

function readMergeState(ctx: PullContext): Promise<MergeState> {
  return queryPull(ctx, { action: 'read the pull request', fields: MERGE_STATE }, mergeState);
}

/** Returns the result if no merge request is needed or allowed, and null if one should be sent. */
function resultWithoutMerging(pull: MergeState, { sha }: Merge): MergeResult | null {
  if (pull.headRefOid !== sha) return refused(`the head has moved to ${pull.headRefOid.slice(0, 7)}`, true);
  if (pull.state === 'MERGED') return { kind: 'merged', sha: pull.mergeCommit ?? sha };
  if (pull.state === 'CLOSED') return refused('the pull request is closed', false);
  return pull.isInMergeQueue ? { kind: 'enqueued' } : null;
}

const TRANSIENT_REASON = /branch was modified|head branch is out of date|already in progress|try .*again/i;

function refused(reason: string, passing = TRANSIENT_REASON.test(reason)): MergeResult {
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
  pull: MergeState,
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

  const { uuid } = started.details;
  try {
    const look = (): Promise<MergeResult | Refusal> => orRefusal(readProgress(ctx, uuid));
    const latest = await readBack(ctx, look, (seen) => !(seen instanceof Refusal) && seen.kind !== 'pending');
    return latest instanceof Refusal ? { kind: 'pending', uuid } : latest;
  } catch (error) {
    // The uuid is the only way to learn why the merge failed, so a failed read must not lose it.
    if (error instanceof PassingError) return { kind: 'pending', uuid };
    throw error;
  }
}

/** Reads what has become of a request to merge. It never sends one. */
export async function followMerge(ctx: PullContext, uuid: string): Promise<MergeResult> {
  const result = await orRefusal(readProgress(ctx, uuid), 404);
  // GitHub keeps a request for 24 hours.
  return result instanceof Refusal ? refused('GitHub no longer knows the merge request.', true) : result;
}

async function readProgress(ctx: PullContext, uuid: string): Promise<MergeResult> {
  const params = { pull_number: ctx.ref.number, uuid };
  const call = { action: 'follow the merge', route: `GET ${PULL}/merge-async/{uuid}`, params };
  return resultOf(await get(ctx, call, progress));
}

function resultOf(state: Progress): MergeResult {
  switch (state.status) {
    case 'merged':
      return { kind: 'merged', sha: state.details.sha };
    case 'pending':
      return { kind: 'pending', uuid: state.details.uuid };
    case 'enqueued':
      return { kind: 'enqueued' };
    case 'failed':
      return refused(state.details.message);
  }
}

const ENQUEUE = `mutation ($id: ID!, $sha: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $sha }) { clientMutationId }
}`;

async function enqueue(ctx: PullContext, merge: Merge, { id }: MergeState): Promise<MergeResult> {
  await mutate(ctx, { action: 'join the merge queue', document: ENQUEUE, variables: { id, sha: merge.sha } });
  const look = async (): Promise<MergeResult | null> =>
    resultWithoutMerging(await readMergeState(ctx), merge);
  return (await readBack(ctx, look, Boolean)) ?? { kind: 'pending' };
}

async function mergeAtOnce(ctx: PullContext, { sha, method }: Merge, pull: MergeState): Promise<MergeResult> {
  // This endpoint silently lets an admin's token bypass the rules, so the merge state is checked first.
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
