import { z } from 'zod';
import { PassingError } from '../core/errors.js';
import type { CheckRun, Facts, WorkflowRun } from '../core/pull/facts.js';
import type { RepoContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { list, type Listing } from './rest.js';
import { readStatuses } from './statuses.js';
import { optionalText, optionalTime } from './values.js';

export type Checks = Pick<Facts, 'checkRuns' | 'statuses' | 'workflowRuns' | 'unreadable' | 'truncated'>;

/** GitHub ends a filtered list of workflow runs at 1,000, so the tenth page only shows that there are more. */
const MAX_RUN_PAGES = 9;

const checkRun = z
  .object({
    id: z.number(),
    name: z.string(),
    app: z.object({ slug: z.string().optional() }).nullable(),
    check_suite: z.object({ id: z.number() }).nullable(),
    status: z.string(),
    conclusion: z.string().nullable(),
    started_at: optionalTime,
    completed_at: optionalTime,
    html_url: z.string().nullable(),
    details_url: z.string().nullable(),
    output: z.object({ title: optionalText, summary: optionalText, text: optionalText }),
  })
  .transform((run): CheckRun => ({
    id: run.id,
    name: run.name,
    app: run.app?.slug ?? null,
    suiteId: run.check_suite?.id ?? null,
    status: run.status,
    conclusion: run.conclusion,
    startedAt: run.started_at,
    completedAt: run.completed_at,
    url: run.html_url ?? run.details_url,
    output: run.output,
    annotations: [],
  }));

export const workflowRun = z
  .object({
    id: z.number(),
    workflow_id: z.number(),
    check_suite_id: z.number().nullish(),
    name: optionalText,
    path: optionalText,
    event: z.string(),
    run_attempt: z.number().default(1),
    status: z.string().nullable(),
    conclusion: z.string().nullable(),
    html_url: z.string(),
  })
  .transform((run): WorkflowRun => ({
    id: run.id,
    workflowId: run.workflow_id,
    suiteId: run.check_suite_id ?? null,
    name: run.name,
    // A workflow that a ruleset requires has its ref after the path.
    path: run.path.replace(/(\.ya?ml)@.*/, '$1'),
    event: run.event,
    attempt: run.run_attempt,
    status: run.status ?? 'queued',
    conclusion: run.conclusion,
    url: run.html_url,
  }));

const checkRunPage = z.object({ check_runs: z.array(checkRun) }).transform((page) => page.check_runs);
const workflowRunPage = z
  .object({ workflow_runs: z.array(workflowRun) })
  .transform((page) => page.workflow_runs);

/** Reads everything that CI has reported on one commit, except annotations. */
export async function readChecks(
  ctx: RepoContext,
  sha: string,
  knownUnreadable: Checks['unreadable'] = [],
): Promise<Checks> {
  const [checkRuns, statuses, workflowRuns] = await Promise.all([
    knownUnreadable.includes('checkRuns') ? null : ifReadable(readCheckRuns(ctx, sha)),
    knownUnreadable.includes('statuses') ? null : ifReadable(readStatuses(ctx, sha)),
    knownUnreadable.includes('workflowRuns') ? null : ifReadable(readWorkflowRuns(ctx, sha)),
  ]);
  const listings = { checkRuns, statuses, workflowRuns };
  const names = ['checkRuns', 'statuses', 'workflowRuns'] as const;
  return {
    checkRuns: checkRuns?.items.sort(byId) ?? [],
    statuses: statuses?.items ?? [],
    workflowRuns: workflowRuns?.items.sort(byId) ?? [],
    unreadable: names.filter((name) => !listings[name]),
    truncated: names.filter((name) => listings[name]?.isTruncated),
  };
}

async function ifReadable<Item>(reading: Promise<Listing<Item>>): Promise<Listing<Item> | null> {
  const listing = await orRefusal(reading, 403, 404, 422);
  if (!(listing instanceof Refusal)) return listing;
  if (listing.status !== 422) return null;
  throw new PassingError(`GitHub does not know the commit yet (${listing.reason}). Try again shortly.`);
}

function readCheckRuns(ctx: RepoContext, sha: string): Promise<Listing<CheckRun>> {
  const route = 'GET /repos/{owner}/{repo}/commits/{ref}/check-runs';
  return list(ctx, { action: 'read check runs', route, params: { ref: sha, filter: 'all' } }, checkRunPage);
}

function readWorkflowRuns(ctx: RepoContext, sha: string): Promise<Listing<WorkflowRun>> {
  const route = 'GET /repos/{owner}/{repo}/actions/runs';
  const call = { action: 'read workflow runs', route, params: { head_sha: sha } };
  return list(ctx, call, workflowRunPage, MAX_RUN_PAGES);
}

function byId(one: { id: number }, other: { id: number }): number {
  return one.id - other.id;
}
