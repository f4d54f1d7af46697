import { passes } from './checks.js';
import type { Pull } from './pull.js';
import type { Repo } from './repo.js';
import { opinions } from './reviews.js';

export type MergeMethod = 'merge' | 'squash' | 'rebase';

/** Any protection also refuses force pushes and deletion. */
export interface Protection {
  branch: string;
  /** Classic branch protection and rulesets each show only in their own API. */
  via: 'ruleset' | 'classic';
  requiredChecks?: string[];
  mustBeUpToDate?: boolean;
  approvals?: number;
  /** Everyone with write access counts as a code owner. */
  codeOwnerReview?: boolean;
  lastPushApproval?: boolean;
  dismissStaleReviews?: boolean;
  resolvedThreads?: boolean;
  /** No commit here is signed, so this blocks every merge and push. */
  signatures?: boolean;
  linearHistory?: boolean;
  mergeMethods?: MergeMethod[];
  /** Without `mergeAfterMs`, an entry waits for `pull.merge()` or `pull.eject()`. */
  mergeQueue?: boolean | { mergeAfterMs: number };
  copilotReviews?: { onPush: boolean; drafts: boolean };
  /** Environments to deploy to first. Nothing deploys here, so this blocks every merge. */
  deployments?: string[];
  adminsBypass?: boolean;
}

export type MergeState = 'clean' | 'unstable' | 'behind' | 'dirty' | 'blocked' | 'unknown';
export type Outcome = 'passing' | 'pending' | 'failing';

export function needsPullRequest(rule: Protection): boolean {
  const { approvals, mergeMethods, codeOwnerReview, lastPushApproval, dismissStaleReviews, resolvedThreads } =
    rule;
  const settings = [
    approvals,
    mergeMethods,
    codeOwnerReview,
    lastPushApproval,
    dismissStaleReviews,
    resolvedThreads,
  ];
  return settings.some((setting) => setting !== undefined && setting !== false);
}

/** Why a branch takes no direct push, if it does not. */
export function pushViolation(rules: Protection[]): string | undefined {
  if (rules.some(needsPullRequest)) return 'Changes must be made through a pull request.';
  if (rules.some((rule) => rule.mergeQueue)) return 'Changes must be made through the merge queue';
  if (rules.some((rule) => rule.signatures)) return 'Commits must have verified signatures.';
  const [check] = rules.flatMap((rule) => rule.requiredChecks ?? []);
  return check && `Required status check "${check}" is expected.`;
}

/** What the merge box sees: the newest check run of each app and name, and the newest status of each context. */
export function outcomes(repo: Repo, sha: string): { name: string; outcome: Outcome }[] {
  const runs = repo.checkRunsOn(sha).map((run) => [`${run.suite.app} ${run.name}`, run] as const);
  const byState = { success: 'passing', pending: 'pending', failure: 'failing', error: 'failing' } as const;
  return [
    ...[...new Map(runs).values()].map(({ name, status, conclusion }) => ({
      name,
      outcome: byState[status !== 'completed' ? 'pending' : passes(conclusion) ? 'success' : 'failure'],
    })),
    ...repo.statusesOn(sha).map(({ context, state }) => ({ name: context, outcome: byState[state] })),
  ];
}

export function reviewDecision(pull: Pull): 'APPROVED' | 'CHANGES_REQUESTED' | 'REVIEW_REQUIRED' | null {
  if (!pull.rules.some((rule) => approvalsNeeded(rule) > 0)) return null;
  if (objects(pull)) return 'CHANGES_REQUESTED';
  return pull.rules.some((rule) => approvalViolation(pull, rule)) ? 'REVIEW_REQUIRED' : 'APPROVED';
}

/** The sentences with which GitHub refuses a merge. */
export function violations(pull: Pull, rules = pull.rules): string[] {
  const sentences = rules.flatMap((rule) => [
    ...(rule.requiredChecks ?? []).map((name) => checkViolation(pull, name)),
    rule.mustBeUpToDate && pull.isBehind && 'The head branch is not up to date with the base branch.',
    needsPullRequest(rule) && objects(pull) && 'Changes have been requested by a reviewer with write access.',
    approvalViolation(pull, rule),
    rule.resolvedThreads &&
      pull.threads.some((thread) => !thread.isResolved && thread.comments[0].review.state !== 'PENDING') &&
      'A conversation must be resolved before this pull request can be merged.',
    rule.signatures && 'Commits must have verified signatures.',
    rule.deployments && `Missing successful active ${rule.deployments.join(', ')} deployment.`,
  ]);
  return [...new Set(sentences.filter((sentence) => typeof sentence === 'string'))];
}

export function mergeState(pull: Pull): MergeState {
  if (pull.hasConflicts) return 'dirty';
  if (pull.rules.some((rule) => rule.mustBeUpToDate) && pull.isBehind) return 'behind';
  if (violations(pull).length > 0) return 'blocked';
  return outcomes(pull.repo, pull.head).every(({ outcome }) => outcome === 'passing') ? 'clean' : 'unstable';
}

function checkViolation(pull: Pull, required: string): string | undefined {
  const seen = outcomes(pull.repo, pull.head).filter(({ name }) => name === required);
  const unmet = seen.length === 0 ? 'expected' : seen.find(({ outcome }) => outcome !== 'passing')?.outcome;
  return unmet && `Required status check "${required}" is ${unmet === 'pending' ? 'in progress' : unmet}.`;
}

function objects(pull: Pull): boolean {
  return opinions(pull).some(({ state }) => state === 'CHANGES_REQUESTED');
}

function approvalsNeeded(rule: Protection): number {
  return Math.max(rule.approvals ?? 0, rule.codeOwnerReview || rule.lastPushApproval ? 1 : 0);
}

function approvalViolation(pull: Pull, rule: Protection): string | undefined {
  const approvals = opinions(pull).filter(({ state }) => state === 'APPROVED');
  const needed = approvalsNeeded(rule);
  if (approvals.length < needed) {
    return `At least ${needed} approving ${needed === 1 ? 'review is' : 'reviews are'} required by reviewers with write access.`;
  }
  const coversLastPush = approvals.some(
    ({ commit, author }) => commit === pull.head && author !== pull.lastPusher,
  );
  return rule.lastPushApproval && !coversLastPush
    ? 'New changes require approval from someone other than the last pusher.'
    : undefined;
}
