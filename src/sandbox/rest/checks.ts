import { z } from 'zod';
import type { Answer } from '../http/exchange.js';
import type { CheckRun, CommitStatus, WorkflowRun } from '../model/checks.js';
import { ApiError, found } from '../model/errors.js';
import { appId } from '../model/format.js';
import { created, ok, type Call, type Routes } from './call.js';
import { annotationJson, checkRunJson, jobJson, statusJson, workflowRunJson } from './check-shapes.js';
import { apiUrl, repoJson, userJson } from './shapes.js';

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

function job(call: Call): [WorkflowRun, CheckRun] {
  const isIt = ({ id }: CheckRun): boolean => id === Number(call.param('job_id'));
  const run = found(call.repo('actions:read').workflowRuns.find(({ checkRuns }) => checkRuns.some(isIt)));
  return [run, found(run.checkRuns.find(isIt))];
}

function rerun(call: Call, which: 'all' | 'failed'): Answer {
  call.repo('actions:write', 'write');
  workflowRun(call).rerun(which);
  return created({});
}

function combinedState(statuses: CommitStatus[]): string {
  if (statuses.some(({ state }) => state === 'error' || state === 'failure')) return 'failure';
  return statuses.length === 0 || statuses.some(({ state }) => state === 'pending') ? 'pending' : 'success';
}

export const checkRoutes: Routes = {
  'GET R/commits/{ref}/check-runs': (call) => {
    const repo = call.repo('checks:read');
    const [isNamed, hasStatus, isOfApp] = [
      call.passes('check_name'),
      call.passes('status'),
      call.passes('app_id'),
    ];
    const wantsAll = call.query('filter') === 'all';
    // Suite by suite, so that the order says nothing about age.
    const runs = repo
      .suitesOn(repo.sha(call.param('ref')))
      .toReversed()
      .flatMap((suite) => (wantsAll ? suite.checkRuns : suite.latest))
      .filter(({ name, status, suite }) => isNamed(name) && hasStatus(status) && isOfApp(appId(suite.app)));
    return call.counted('check_runs', runs, checkRunJson);
  },

  'GET R/check-runs/{check_run_id}': (call) => ok(checkRunJson(checkRun(call))),

  'GET R/check-runs/{check_run_id}/annotations': (call) => {
    const run = checkRun(call);
    return call.page(run.result.annotations ?? [], (annotation) => annotationJson(run, annotation));
  },

  'GET R/commits/{ref}/status': (call) => {
    const repo = call.repo('statuses:read');
    const sha = repo.sha(call.param('ref'));
    const latest = repo.statusesOn(sha);
    const url = apiUrl(repo, `/commits/${sha}`);
    const whole = {
      sha,
      state: combinedState(latest),
      total_count: latest.length,
      repository: repoJson(repo),
    };
    return call.page(
      latest,
      (status) => statusJson(repo, status),
      (statuses) => ({ ...whole, statuses, commit_url: url, url: `${url}/status` }),
    );
  },

  'GET R/commits/{ref}/statuses': (call) => {
    const repo = call.repo('statuses:read');
    const sha = repo.sha(call.param('ref'));
    const newestFirst = repo.statuses.filter((status) => status.sha === sha).reverse();
    return call.page(newestFirst, (each) => ({
      ...statusJson(repo, each),
      creator: userJson(call.world, each.creator),
    }));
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
    return created({ ...statusJson(repo, status), creator: userJson(call.world, call.account) });
  },

  'GET R/actions/runs': (call) => {
    const [isOn, hasEvent, hasStatus] = [
      call.passes('head_sha'),
      call.passes('event'),
      call.passes('status'),
    ];
    const isOfSuite = call.passes('check_suite_id');
    const runs = call
      .repo('actions:read')
      .workflowRuns.filter((run) => isOn(run.sha) && hasEvent(run.event) && isOfSuite(run.suiteId))
      .filter((run) => hasStatus(run.status, run.conclusion));
    const without = call.query('exclude_pull_requests') === 'true' && { pull_requests: [] };
    return call.counted('workflow_runs', runs.reverse(), (run) => ({ ...workflowRunJson(run), ...without }));
  },

  'GET R/actions/runs/{run_id}': (call) => ok(workflowRunJson(workflowRun(call))),

  'GET R/actions/runs/{run_id}/jobs': (call) => {
    const run = workflowRun(call);
    return call.counted('jobs', call.query('filter') === 'all' ? run.checkRuns : run.latest, (each) =>
      jobJson(run, each),
    );
  },

  'POST R/actions/runs/{run_id}/rerun': (call) => rerun(call, 'all'),
  'POST R/actions/runs/{run_id}/rerun-failed-jobs': (call) => rerun(call, 'failed'),

  'GET R/actions/jobs/{job_id}': (call) => ok(jobJson(...job(call))),

  'GET R/actions/jobs/{job_id}/logs': (call) => {
    const { log } = job(call)[1].result;
    if (log === null) throw new ApiError(410, 'Gone');
    return { status: 302, headers: { location: call.services.logs.linkTo(found(log)) } };
  },
};
