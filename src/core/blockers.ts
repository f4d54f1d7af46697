import type { Check } from './ci/reading.js';
import type { Facts, Thread } from './facts.js';
import { placeOf } from './finding.js';
import { standingApprovals, standingChangeRequests } from './review/opinions.js';
import { counted, listed, shortSha } from './words.js';

interface Evidence {
  detail: string;
  /** What to do about it. */
  next: string;
  url?: string | null;
  /** False where neither GitHub nor togreen's own merge would be held by it. */
  isBinding?: boolean;
}

type Test = (facts: Facts, checks: Check[]) => Evidence | false;

/** In the order in which they may be blamed: threads come first. */
const BLOCKERS = {
  incomplete_threads: ({ truncated }) =>
    truncated.length > 0 && {
      detail: `The list of ${listed(truncated)} is too long to read, so something may be open.`,
      next: 'Look through it on GitHub, or split the pull request.',
    },
  unresolved_review_threads: (facts) => openThreads(facts, 'review thread', (thread) => !thread.isOutdated),
  outdated_unresolved_review_threads: (facts) =>
    openThreads(facts, 'outdated review thread', (thread) => thread.isOutdated),
  draft: ({ pull }) => pull.isDraft && { detail: 'It is a draft.', next: 'Mark it ready for review.' },
  conflicts: ({ pull }) =>
    pull.mergeable === 'conflicting' && {
      detail: `It conflicts with ${pull.base}.`,
      next: `Merge ${pull.base} into ${pull.branch}.`,
    },
  checks_failing: (_facts, checks) =>
    checksIn(checks, ['failed'], 'Failing', 'Fix the failure, or rerun it if it is a flake.'),
  checks_unreadable: ({ unreadable }) =>
    unreadable.length > 0 && {
      detail: 'The token may not read all checks, so some may be failing.',
      next: 'Use a classic token or a GitHub App: fine-grained tokens have no Checks permission.',
    },
  checks_awaiting_approval: (_facts, checks) =>
    checksIn(checks, ['awaiting_approval'], 'Waiting for approval', 'Approve the run.'),
  checks_pending: (_facts, checks) =>
    checksIn(checks, ['pending', 'missing'], 'Not finished', 'Wait; start any that never reported.'),
  head_lagging: ({ pull }) =>
    pull.branchTip !== null &&
    pull.branchTip !== pull.head && {
      detail: `The branch is at ${shortSha(pull.branchTip)}, but the pull request still shows ${shortSha(pull.head)}.`,
      next: 'Wait for GitHub to catch up.',
    },
  changes_requested: (facts) => {
    const reviews = standingChangeRequests(facts);
    const who = listed(reviews.map(({ author }) => author.login)) || 'A reviewer';
    return (
      (reviews.length > 0 || facts.pull.reviewDecision === 'changes_requested') && {
        detail: `${who} asked for changes.`,
        next: 'Answer the review and ask for another.',
        url: reviews[0]?.url,
      }
    );
  },
  reviewers_requested: ({ reviewRequests }) =>
    reviewRequests.length > 0 && {
      detail: `A review is still requested from ${listed(reviewRequests.map(({ login }) => login))}.`,
      next: 'Wait for the review, or withdraw the request.',
    },
  approval_required: missingApproval,
  behind: ({ pull }) =>
    pull.mergeState === 'behind' && {
      detail: `The branch must be up to date with ${pull.base}, and is not.`,
      next: 'Update the branch.',
    },
  merge_queue: ({ pull }) =>
    pull.queueState !== null && {
      detail: `It is in the merge queue (${pull.queueState.toLowerCase().replaceAll('_', ' ')}).`,
      next: 'Wait for the queue.',
    },
  mergeability_unknown: ({ pull }) =>
    pull.mergeable === 'unknown' && {
      detail: 'GitHub has not worked out yet whether it can be merged.',
      next: 'Ask again in a moment.',
    },
} satisfies Record<string, Test>;

export interface Blocker extends Required<Evidence> {
  kind: keyof typeof BLOCKERS | 'ruleset' | 'closed';
  url: string;
}

export function findBlockers(facts: Facts, checks: Check[]): Blocker[] {
  const { pull } = facts;
  const blocker = (kind: Blocker['kind'], { url, isBinding = true, ...evidence }: Evidence): Blocker => ({
    kind,
    ...evidence,
    url: url ?? pull.url,
    isBinding,
  });
  if (pull.state === 'merged') return [];
  if (pull.state === 'closed') return [blocker('closed', { detail: 'It is closed.', next: 'Reopen it.' })];

  const tests = Object.entries(BLOCKERS) as [keyof typeof BLOCKERS, Test][];
  const found = tests.flatMap(([kind, test]) => {
    const evidence = test(facts, checks);
    return evidence ? [blocker(kind, evidence)] : [];
  });
  const isUnexplained = pull.mergeState === 'blocked' && !found.some(({ isBinding }) => isBinding);
  return isUnexplained ? [...found, blocker('ruleset', otherRules(facts))] : found;
}

function openThreads(
  { threads, rules }: Facts,
  noun: string,
  test: (thread: Thread) => boolean,
): Evidence | false {
  const open = threads.filter((thread) => !thread.isResolved && test(thread));
  const places = open.map(({ path, line, originalLine }) => placeOf({ path, line: line ?? originalLine }));
  const rule = rules.resolvedThreads
    ? ' A rule of the base branch requires every thread to be resolved.'
    : '';
  return (
    open.length > 0 && {
      detail: `${counted(open.length, `open ${noun}`)}: ${listed(places)}.${rule}`,
      next: 'Answer and resolve each.',
      url: open[0]?.comments[0].url,
      isBinding: rules.resolvedThreads,
    }
  );
}

function checksIn(checks: Check[], states: Check['state'][], label: string, next: string): Evidence | false {
  const found = checks.filter(({ state }) => states.includes(state));
  const names = found.map(({ name, state, isRequired }) =>
    state === 'missing' ? `${name} (required, has not reported)` : isRequired ? `${name} (required)` : name,
  );
  return found.length > 0 && { detail: `${label}: ${listed(names)}.`, next, url: found[0]?.url };
}

function missingApproval(facts: Facts): Evidence | false {
  const { pull, rules } = facts;
  // GitHub can count a bot's approval. togreen does not.
  const approvals = standingApprovals(facts).length;
  if (approvals >= rules.approvals && pull.reviewDecision !== 'review_required') return false;

  const needs = [
    rules.approvals > 0 && `${counted(rules.approvals, 'approval')} by people (it has ${approvals})`,
    rules.codeOwnerReview && "a code owner's approval",
    rules.lastPushApproval && 'an approval of the last push by someone other than its pusher',
  ].filter((need) => need !== false);
  return { detail: `The rules ask for ${listed(needs) || 'an approval'}.`, next: 'Get it reviewed.' };
}

function otherRules({ pull, rules }: Facts): Evidence {
  const suspects = [
    ...(rules.signatures ? ['required_signatures'] : []),
    ...(rules.linearHistory ? ['required_linear_history'] : []),
    ...rules.others,
  ];
  return {
    detail:
      suspects.length > 0
        ? `GitHub says blocked, and these rules of ${pull.base} are left: ${listed(suspects)}.`
        : `GitHub says blocked, by a rule of ${pull.base} that this token cannot see.`,
    next: "Read the merge box, or ask an admin about the branch's rules.",
    // A branch with a queue can read as blocked until it is queued.
    isBinding: !rules.mergeQueue,
  };
}
