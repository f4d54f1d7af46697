import { z } from 'zod';
import type { Fingerprint } from '../../core/watcher/fingerprint.js';
import { workflowRun } from '../checks.js';
import type { RepoContext } from '../client.js';
import { orRefusal, Refusal } from '../failures.js';
import { get, PAGE_SIZE } from '../rest.js';
import { refTip, time } from '../values.js';
import { queryPulls } from './query-pulls.js';
import { digestOf } from './digest.js';
import { call, post } from './requests.js';

/** `contexts` is the only list in this query. A second list would double its cost in points. */
const POLL_QUERY = {
  name: 'Glance',
  fields: `updatedAt lastEditedAt state isDraft title totalCommentsCount reviewDecision
    headRefOid headRef { target { oid } } baseRefName baseRef { target { oid } }
    autoMergeRequest { enabledAt } isInMergeQueue reactionGroups { content createdAt }
    statusCheckRollup {
      contexts(last: 20) {
        checkRunCountsByState { state count } statusContextCountsByState { state count }
        nodes { ... on CheckRun { id status title } ... on StatusContext { id createdAt description } }
      }
    }`,
  pull: z.looseObject({ updatedAt: time, headRefOid: z.string(), baseRef: refTip }),
  optional: ['statusCheckRollup'],
};

/** `updatedAt` counts whole seconds, and may not move for a second change that follows at once. */
const SAME_MOMENT_MS = 2000;

const comment = post.extend({ issue_url: z.string().optional(), pull_request_url: z.string().optional() });

const runs = z.object({
  workflow_runs: z.array(z.intersection(workflowRun, z.object({ head_sha: z.string() }))),
});

/**
 * Fingerprints many pull requests. One GraphQL query, costing one point, covers them all. That query misses edits,
 * reactions to comments and workflow runs without jobs, so those come from the repository's newest comments and
 * runs, which are free to read while nothing changes.
 */
export async function pollBatch(ctx: RepoContext, numbers: number[]): Promise<[number, Fingerprint][]> {
  const askedAt = Date.now();
  const [pulls, comments, inlineComments, workflowRuns] = await Promise.all([
    queryPulls(ctx, POLL_QUERY, numbers),
    newestComments(ctx, 'issues/comments'),
    newestComments(ctx, 'pulls/comments'),
    newestRuns(ctx),
  ]);
  return pulls.map(([number, { baseRef, ...pull }]) => {
    const isFresh = pull.updatedAt > askedAt - SAME_MOMENT_MS;
    const ownRuns = workflowRuns.filter((run) => run.head_sha === pull.headRefOid);
    const parts = [
      [baseRef],
      [pull, isFresh],
      comments.get(number),
      inlineComments.get(number),
      ownRuns[0] && ownRuns,
    ];
    return [number, parts.map((part) => (part ? digestOf(part) : null))];
  });
}

/**
 * Keeps only each pull request's last changed comment, so that an older one dropping off the page is not taken for a
 * change.
 */
async function newestComments(ctx: RepoContext, path: string): Promise<Map<number, object>> {
  const params = { sort: 'updated', direction: 'desc', per_page: PAGE_SIZE };
  const comments = await get(ctx, call(path, params), z.array(comment));
  return new Map(
    comments
      .reverse()
      .map((each) => [Number((each.issue_url ?? each.pull_request_url)?.split('/').at(-1)), each]),
  );
}

async function newestRuns(ctx: RepoContext): Promise<{ head_sha: string }[]> {
  const params = { exclude_pull_requests: 'true', per_page: PAGE_SIZE };
  const page = await orRefusal(get(ctx, call('actions/runs', params), runs), 403, 404);
  return page instanceof Refusal ? [] : page.workflow_runs;
}
