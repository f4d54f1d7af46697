import type { Annotation, CheckRun, CommitStatus, WorkflowRun } from '../model/checks.js';
import { appId, nodeId, timestamp } from '../model/format.js';
import type { Repo } from '../model/repo.js';
import type { Json } from './call.js';
import { all, apiUrl, links, repoJson, userJson } from './shapes.js';

function appJson({ world, createdAt }: Repo, slug: string): Json {
  return {
    id: appId(slug),
    node_id: nodeId('A', appId(slug)),
    slug,
    name: slug,
    owner: userJson(world, world.account(`${slug}[bot]`)),
    description: null,
    permissions: {},
    events: [],
    ...all(`${world.url}/apps/${slug}`, 'html_url external_url'),
    ...all(timestamp(createdAt), 'created_at updated_at'),
  };
}

/** Checks do not name a pull request from a fork. */
function pullsJson(repo: Repo, sha: string): Json[] {
  const place = { id: repo.id, name: repo.name, url: apiUrl(repo) };
  return repo.openPulls
    .filter(({ head, headRepo }) => head === sha && headRepo === repo)
    .map(({ id, number, branch, base, baseSha }) => ({
      id,
      number,
      url: apiUrl(repo, `/pulls/${number}`),
      head: { ref: branch, sha, repo: place },
      base: { ref: base, sha: baseSha, repo: place },
    }));
}

function branchAt(repo: Repo, sha: string): string | null {
  return [...repo.branches].find(([, tip]) => tip === sha)?.[0] ?? null;
}

export function checkRunJson(run: CheckRun): Json {
  const { repo, sha, suiteId, app } = run.suite;
  const { output, annotations = [] } = run.result;
  const url = apiUrl(repo, `/check-runs/${run.id}`);
  return {
    id: run.id,
    node_id: nodeId('CR', run.id),
    name: run.name,
    head_sha: run.suite.sha,
    html_url: run.url,
    status: run.status,
    conclusion: run.conclusion,
    started_at: timestamp(run.startedAt),
    completed_at: timestamp(run.completedAt),
    url,
    details_url: run.url,
    external_id: '',
    check_suite: { id: suiteId },
    app: appJson(repo, app),
    pull_requests: pullsJson(repo, sha),
    output: {
      title: output?.title ?? null,
      summary: output?.summary ?? null,
      text: output?.text ?? null,
      annotations_count: annotations.length,
      annotations_url: `${url}/annotations`,
    },
  };
}

export function annotationJson({ suite }: CheckRun, { path, line, message, level, title }: Annotation): Json {
  return {
    path,
    message,
    title: title ?? null,
    annotation_level: level ?? 'failure',
    blob_href: `${suite.repo.url}/blob/${suite.sha}/${path}`,
    ...all(line, 'start_line end_line'),
    ...all(null, 'start_column end_column raw_details'),
  };
}

export function statusJson(repo: Repo, status: CommitStatus): Json {
  return {
    id: status.id,
    node_id: nodeId('SC', status.id),
    url: apiUrl(repo, `/statuses/${status.sha}`),
    context: status.context,
    state: status.state,
    description: status.description ?? null,
    target_url: status.url ?? null,
    creator: userJson(repo.world, status.creator),
    avatar_url: null,
    ...all(timestamp(status.createdAt), 'created_at updated_at'),
  };
}

export function workflowJson(repo: Repo, path: string, id: number): Json {
  return {
    id,
    node_id: nodeId('W', id),
    name: path,
    path,
    state: repo.disabledWorkflows.has(path) ? 'disabled_manually' : 'active',
    url: apiUrl(repo, `/actions/workflows/${id}`),
    ...all(`${repo.url}/actions/workflows/${id}`, 'html_url badge_url'),
    ...all(timestamp(repo.createdAt), 'created_at updated_at'),
  };
}

export function workflowRunJson(run: WorkflowRun): Json {
  const { repo, sha } = run;
  const url = apiUrl(repo, `/actions/runs/${run.id}`);
  const { tree, message, author, committer } = repo.git.commit(sha);
  return {
    id: run.id,
    node_id: nodeId('WFR', run.id),
    name: run.name,
    display_title: run.name,
    path: run.path,
    event: run.event,
    status: run.status,
    conclusion: run.conclusion,
    workflow_id: run.workflowId,
    check_suite_id: run.suiteId,
    run_number: run.number,
    run_attempt: run.attempt,
    head_sha: sha,
    head_branch: branchAt(repo, sha),
    head_commit: {
      id: sha,
      tree_id: tree,
      message,
      timestamp: timestamp(committer.at),
      author: { name: author.name, email: author.email },
      committer: { name: committer.name, email: committer.email },
    },
    pull_requests: pullsJson(repo, sha),
    url,
    html_url: run.url,
    updated_at: timestamp(run.updatedAt),
    ...all(timestamp(run.createdAt), 'created_at run_started_at'),
    ...all(repoJson(repo), 'repository head_repository'),
    ...links(url, 'jobs logs check_suite cancel rerun artifacts workflow'),
  };
}
