import { z } from 'zod';
import type { Rules } from '../core/pull/facts.js';
import type { RepoContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import type { Overview } from './overview.js';
import { get } from './rest.js';
import { MERGEABLE_STATES } from './rules.js';

const SHARED_PROTECTION = `requiredStatusCheckContexts requiredApprovingReviewCount requiresCodeOwnerReviews
  requiresConversationResolution requiresLinearHistory`;

/**
 * These fields of a ref give its classic protection. Anyone may read the first; the second says more, to admins
 * only.
 */
export const PROTECTION = `
  refUpdateRule { ${SHARED_PROTECTION} requiresSignatures }
  branchProtectionRule {
    ${SHARED_PROTECTION} requiresSignatures: requiresCommitSignatures
    requiresStatusChecks requireLastPushApproval
  }`;

export const protection = z
  .object({
    requiredStatusCheckContexts: z.array(z.string()).nullable(),
    requiredApprovingReviewCount: z.number().nullable(),
    requiresCodeOwnerReviews: z.boolean(),
    requiresConversationResolution: z.boolean(),
    requiresLinearHistory: z.boolean(),
    requiresSignatures: z.boolean(),
    requiresStatusChecks: z.boolean().default(true),
    requireLastPushApproval: z.boolean().default(false),
  })
  .transform((rule): Partial<Rules> => ({
    requiredChecks: rule.requiresStatusChecks ? (rule.requiredStatusCheckContexts ?? []) : [],
    approvals: rule.requiredApprovingReviewCount ?? 0,
    codeOwnerReview: rule.requiresCodeOwnerReviews,
    lastPushApproval: rule.requireLastPushApproval,
    resolvedThreads: rule.requiresConversationResolution,
    signatures: rule.requiresSignatures,
    linearHistory: rule.requiresLinearHistory,
  }))
  .nullable();

/** Reads what classic branch protection and a merge queue require of a merge. */
export async function readClassicRules(
  ctx: RepoContext,
  { repository }: Overview,
): Promise<Partial<Rules>[]> {
  const { stack, baseRefName, isMergeQueueEnabled, mergeStateStatus } = repository.pullRequest;
  const { baseRef } = stack ?? repository.pullRequest;
  const settings = { mergeQueue: isMergeQueueEnabled };
  const shown = [baseRef?.refUpdateRule, baseRef?.branchProtectionRule].flatMap((rules) => rules ?? []);
  // `refUpdateRule` is null for whoever may bypass it, and an admin's or App's token may lack the other.
  const mayBeHidden = shown.length === 0 && (repository.viewerPermission ?? 'ADMIN') === 'ADMIN';
  if (!mayBeHidden || MERGEABLE_STATES.includes(mergeStateStatus)) return [settings, ...shown];
  return [settings, { requiredChecks: await readRequiredChecks(ctx, stack?.base ?? baseRefName) }];
}

const requiredChecks = z.object({ enforcement_level: z.string().optional(), contexts: z.array(z.string()) });
const branchAnswer = z.object({
  protection: z.object({ required_status_checks: requiredChecks.optional() }).optional(),
});

/** Reads the required checks, which are the only part of classic protection that REST shows to every reader. */
async function readRequiredChecks(ctx: RepoContext, branch: string): Promise<string[]> {
  const route = 'GET /repos/{owner}/{repo}/branches/{branch}';
  const call = { action: "read the base branch's rules", route, params: { branch } };
  const answer = await orRefusal(get(ctx, call, branchAnswer), 404);
  const checks = answer instanceof Refusal ? undefined : answer.protection?.required_status_checks;
  return checks && checks.enforcement_level !== 'off' ? checks.contexts : [];
}
