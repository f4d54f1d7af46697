import { z } from 'zod';
import { TogreenError } from '../core/errors.js';
import type { Rules } from '../core/pull/facts.js';
import type { RepoContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { list } from './rest.js';

const flag = z.boolean().default(false);

const rulesetRule = z.object({
  type: z.string(),
  parameters: z
    .object({
      required_status_checks: z.array(z.object({ context: z.string() })).default([]),
      required_approving_review_count: z.number().default(0),
      require_code_owner_review: flag,
      require_last_push_approval: flag,
      required_review_thread_resolution: flag,
      review_on_push: flag,
      review_draft_pull_requests: flag,
    })
    .prefault({}),
});

function requirementsOf({ type, parameters }: z.infer<typeof rulesetRule>): Partial<Rules> {
  switch (type) {
    case 'required_status_checks':
      return { requiredChecks: parameters.required_status_checks.map((check) => check.context) };
    case 'pull_request':
      return {
        approvals: parameters.required_approving_review_count,
        codeOwnerReview: parameters.require_code_owner_review,
        lastPushApproval: parameters.require_last_push_approval,
        resolvedThreads: parameters.required_review_thread_resolution,
      };
    case 'copilot_code_review':
      return {
        copilotReviews: { onPush: parameters.review_on_push, drafts: parameters.review_draft_pull_requests },
      };
    case 'required_signatures':
      return { signatures: true };
    case 'required_linear_history':
      return { linearHistory: true };
    case 'merge_queue':
      return { mergeQueue: true };
    case 'creation':
    case 'deletion':
    case 'non_fast_forward':
      return {};
    default:
      return { others: [type] };
  }
}

/** Reads what each active rule of the rulesets requires of a merge into the branch. */
export async function readRulesets(ctx: RepoContext, branch: string): Promise<Partial<Rules>[]> {
  return (await listRules(ctx, branch)).map(requirementsOf);
}

export async function readRuleTypes(ctx: RepoContext, branch: string): Promise<string[]> {
  return (await listRules(ctx, branch)).map(({ type }) => type);
}

async function listRules(ctx: RepoContext, branch: string): Promise<z.infer<typeof rulesetRule>[]> {
  const route = 'GET /repos/{owner}/{repo}/rules/branches/{branch}';
  const call = { action: "read the base branch's rules", route, params: { branch } };
  const rules = await orRefusal(list(ctx, call, z.array(rulesetRule)), 403, 404);
  if (rules instanceof Refusal) {
    // Old servers and private repositories on the free plan have no rulesets.
    if (rules.status === 404 || /upgrade to github/i.test(rules.reason)) return [];
    throw rules;
  }
  if (rules.isTruncated) {
    throw new TogreenError(`${branch} has more rules than togreen reads. Combine some of its rulesets.`);
  }
  return rules.items;
}

/** The merge states in which GitHub sees no unmet rule. */
export const MERGEABLE_STATES = ['clean', 'has_hooks', 'unstable'];

/** All rules apply at once, so the strictest requirement of each kind wins. */
export function combineRules(parts: Partial<Rules>[]): Rules {
  const copilot = parts.flatMap((part) => part.copilotReviews ?? []);
  return {
    requiredChecks: [...new Set(parts.flatMap((part) => part.requiredChecks ?? []))],
    approvals: Math.max(0, ...parts.map((part) => part.approvals ?? 0)),
    codeOwnerReview: parts.some((part) => part.codeOwnerReview),
    lastPushApproval: parts.some((part) => part.lastPushApproval),
    resolvedThreads: parts.some((part) => part.resolvedThreads),
    signatures: parts.some((part) => part.signatures),
    linearHistory: parts.some((part) => part.linearHistory),
    mergeQueue: parts.some((part) => part.mergeQueue),
    copilotReviews:
      copilot.length === 0
        ? null
        : { onPush: copilot.some((rule) => rule.onPush), drafts: copilot.some((rule) => rule.drafts) },
    others: [...new Set(parts.flatMap((part) => part.others ?? []))],
  };
}
