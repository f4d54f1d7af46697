import { ApiError, found } from '../model/errors.js';
import type { Repo } from '../model/repo.js';
import { needsPullRequest, type Protection } from '../model/rules.js';
import { ok, type Json, type Routes } from './call.js';
import { apiUrl, commitJson } from './shapes.js';

const QUEUE_PARAMETERS = {
  merge_method: 'SQUASH',
  grouping_strategy: 'ALLGREEN',
  check_response_timeout_minutes: 60,
  max_entries_to_build: 5,
  max_entries_to_merge: 5,
  min_entries_to_merge: 1,
  min_entries_to_merge_wait_minutes: 5,
} as const;

function rulesetJson(repo: Repo, rule: Protection): Json[] {
  const parametersByType = {
    deletion: true,
    non_fast_forward: true,
    required_signatures: rule.signatures,
    required_linear_history: rule.linearHistory,
    required_deployments: rule.deployments && { required_deployment_environments: rule.deployments },
    merge_queue: rule.mergeQueue && QUEUE_PARAMETERS,
    required_status_checks: (rule.requiredChecks ?? rule.mustBeUpToDate) && {
      required_status_checks: (rule.requiredChecks ?? []).map((context) => ({ context })),
      strict_required_status_checks_policy: rule.mustBeUpToDate ?? false,
    },
    pull_request: needsPullRequest(rule) && {
      required_approving_review_count: rule.approvals ?? 0,
      require_code_owner_review: rule.codeOwnerReview ?? false,
      require_last_push_approval: rule.lastPushApproval ?? false,
      dismiss_stale_reviews_on_push: rule.dismissStaleReviews ?? false,
      required_review_thread_resolution: rule.resolvedThreads ?? false,
      allowed_merge_methods: rule.mergeMethods ?? ['merge', 'squash', 'rebase'],
    },
    copilot_code_review: rule.copilotReviews && {
      review_on_push: rule.copilotReviews.onPush,
      review_draft_pull_requests: rule.copilotReviews.drafts,
    },
  };
  const source = {
    ruleset_id: repo.protections.indexOf(rule) + 1,
    ruleset_source_type: 'Repository',
    ruleset_source: repo.fullName,
  };
  return Object.entries(parametersByType)
    .filter(([, parameters]) => parameters)
    .map(([type, parameters]) => ({ type, ...(parameters !== true && { parameters }), ...source }));
}

function checkPlan(repo: Repo): void {
  if (repo.isOnFreePlan && repo.isPrivate) {
    throw new ApiError(403, 'Upgrade to GitHub Pro or make this repository public to enable this feature.');
  }
}

export const ruleRoutes: Routes = {
  'GET R/rules/branches/{branch}': (call) => {
    const repo = call.repo();
    checkPlan(repo);
    const rules = repo.rulesFor(call.param('branch'), 'ruleset').flatMap((rule) => rulesetJson(repo, rule));
    return call.page(rules, (rule) => rule);
  },

  'GET R/branches/{branch}': (call) => {
    const repo = call.repo('contents:read');
    const name = call.param('branch');
    const sha = found(repo.branches.get(name), 'Branch not found');
    const [classic] = repo.rulesFor(name, 'classic');
    const url = apiUrl(repo, `/branches/${name}`);
    const contexts = classic?.requiredChecks ?? [];
    const checks = contexts.map((context) => ({ context, app_id: null }));
    const enforcement_level = classic?.requiredChecks ? 'everyone' : 'off';
    return ok({
      name,
      commit: commitJson(repo, repo.git.commit(sha)),
      protected: repo.rulesFor(name).length > 0,
      protection: {
        enabled: classic !== undefined,
        required_status_checks: { contexts, checks, enforcement_level },
      },
      protection_url: `${url}/protection`,
      _links: { self: url, html: `${repo.url}/tree/${name}` },
    });
  },
};
