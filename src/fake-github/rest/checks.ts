import { z } from 'zod';
import type { Answer } from '../http/exchange.js';
import type { CheckRun, WorkflowRun } from '../model/checks.js';
import { ApiError, found } from '../model/errors.js';
import { created, ok, type Call, type Routes } from './call.js';
import { annotationJson, checkRunJson, statusJson, workflowJson, workflowRunJson } from './check-shapes.js';

const statusSchema = z.object({
  state: z.enum(['error', 'failure', 'pending', 'success']),
  context: z.string().default('default'),
  description: z
    .string()
    .max(140)
    .regex(/^[^\u{10000}-\u{10FFFF}]*$/u, "description doesn't accept 4-byte Unicode")
    .nullish(),
  target_url: z.url().nullish(),
});

function checkRun(call: Call): CheckRun {
  return call.withId(
    call.repo('checks:read').suites.flatMap((suite) => suite.checkRuns),
    'check_run_id',
  );
}

function workflowRun(call: Call): WorkflowRun {
  return call.withId(call.repo('actions:read').workflowRuns, 'run_id');
}

function job(call: Call): CheckRun {
  return call.withId(
    call.repo('actions:read').workflowRuns.flatMap((run) => run.checkRuns),
    'job_id',
  );
}

function rerun(call: Call, which: 'all' | 'failed'): Answer {
  call.repo('actions:write', 'write');
  workflowRun(call).rerun(which);
  return created({});
}

export const checkRoutes: Routes = {
  'GET R/commits/{ref}/check-runs': (call) => {
    const repo = call.repo('checks:read');
    const wantsAll = call.query('filter') === 'all';
    // The runs are listed suite by suite, so that a client cannot take their order for their age.
    const runs = repo
      .suitesOn(repo.sha(call.param('ref')))
      .toReversed()
      .flatMap((suite) => (wantsAll ? suite.checkRuns : suite.latest));
    return call.counted('check_runs', runs, checkRunJson);
  },

  'GET R/check-runs/{check_run_id}/annotations': (call) => {
    const run = checkRun(call);
    return call.page(run.result.annotations ?? [], (annotation) => annotationJson(run, annotation));
  },

  'GET R/commits/{ref}/statuses': (call) => {
    const repo = call.repo('statuses:read');
    const sha = repo.sha(call.param('ref'));
    const newestFirst = repo.statuses.filter((status) => status.sha === sha).reverse();
    return call.page(newestFirst, (status) => statusJson(repo, status));
  },

  'POST R/statuses/{sha}': (call) => {
    const repo = call.repo('statuses:write', 'write');
    const { description, target_url: url, ...rest } = call.body(statusSchema);
    const { login } = call.account;
    const status = repo.status(call.param('sha'), {
      ...rest,
      login,
      description: description ?? undefined,
      url: url ?? undefined,
    });
    return created(statusJson(repo, status));
  },

  'GET R/actions/runs': (call) => {
    const isOn = call.passes('head_sha');
    const runs = call.repo('actions:read').workflowRuns.filter((run) => isOn(run.sha));
    const without = call.query('exclude_pull_requests') === 'true' && { pull_requests: [] };
    return call.counted('workflow_runs', runs.reverse(), (run) => ({ ...workflowRunJson(run), ...without }));
  },

  'GET R/actions/workflows': (call) => {
    const repo = call.repo('actions:read');
    const folder = repo.git.resolve(`${repo.sha(repo.defaultBranch)}:.github/workflows`);
    const paths = (folder ? repo.git.entries(folder) : []).map(({ name }) => `.github/workflows/${name}`);
    return call.counted('workflows', paths, (path) => workflowJson(repo, path, paths.indexOf(path) + 1));
  },

  'GET R/actions/runs/{run_id}': (call) => ok(workflowRunJson(workflowRun(call))),

  'POST R/actions/runs/{run_id}/rerun': (call) => rerun(call, 'all'),
  'POST R/actions/runs/{run_id}/rerun-failed-jobs': (call) => rerun(call, 'failed'),

  'GET R/actions/jobs/{job_id}/logs': (call) => {
    const { log } = job(call).result;
    if (log === null) throw new ApiError(410, 'Gone');
    return { status: 302, headers: { location: call.services.logs.linkTo(found(log)) } };
  },
};
