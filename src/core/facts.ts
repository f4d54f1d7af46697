/**
 * What GitHub says about one pull request at one head, before anything is concluded from it.
 * Times are epoch milliseconds, lists are oldest first, and ids of comments and reviews are REST ids.
 * Facts hold raw bodies, so they stay out of workflow history.
 */
export interface Facts {
  readAt: number;
  /** The account whose token read this. */
  viewer: Actor;
  /** The account that gives the review gate's verdicts, where that is another. */
  secondIdentity?: Actor;
  pull: Pull;
  /** Names of lists that hit the page limit without ending. */
  truncated: string[];
  /** Names of lists that the token may not read. */
  unreadable: ('checkRuns' | 'statuses' | 'workflowRuns')[];
  reviewRequests: Actor[];
  reviews: Review[];
  threads: Thread[];
  comments: Comment[];
  /** Reactions to the pull request itself. */
  reactions: Reaction[];
  commits: Commit[];
  /** On the head, replaced attempts included. */
  checkRuns: CheckRun[];
  /** On the head, the newest of each context. */
  statuses: CommitStatus[];
  workflowRuns: WorkflowRun[];
  rules: Rules;
  /** Logins, of the people who spoke here, that have write access. */
  writers: string[];
}

export interface Actor {
  /** Without the `[bot]` suffix; `ghost` for a deleted account. */
  login: string;
  isBot: boolean;
}

export function isSameAccount(one: Actor, other: Actor): boolean {
  return one.isBot === other.isBot && one.login.toLowerCase() === other.login.toLowerCase();
}

export interface Pull {
  nodeId: string;
  url: string;
  title: string;
  body: string;
  state: 'open' | 'closed' | 'merged';
  isDraft: boolean;
  isFork: boolean;
  author: Actor;
  head: string;
  /** The head's first check suite, or else its push in the branch's activity, or else its commit date. */
  pushedAt: number;
  branch: string;
  /** Where the branch really points; `head` can lag behind it. Null once the branch is deleted. */
  branchTip: string | null;
  base: string;
  baseTip: string | null;
  defaultBranch: string;
  labels: string[];
  mergeable: 'yes' | 'conflicting' | 'unknown';
  mergeState: 'clean' | 'has_hooks' | 'unstable' | 'behind' | 'dirty' | 'blocked' | 'draft' | 'unknown';
  reviewDecision: 'approved' | 'changes_requested' | 'review_required' | null;
  /** Who switched on GitHub's own auto-merge. */
  autoMergeBy: string | null;
  /** The state of its merge queue entry, while it has one. */
  queueState: string | null;
  /** The last time that it left the merge queue. */
  dequeued: { at: number; reason: string } | null;
}

export function numberOf({ url }: Pick<Pull, 'url'>): number {
  return Number(url.slice(url.lastIndexOf('/') + 1));
}

export interface Post {
  id: string;
  author: Actor;
  body: string;
  url: string;
}

export interface Review extends Post {
  state: 'PENDING' | 'COMMENTED' | 'APPROVED' | 'CHANGES_REQUESTED' | 'DISMISSED';
  /** Null when the commit is gone. */
  commit: string | null;
  submittedAt: number | null;
}

export interface Thread {
  /** The GraphQL node id. */
  id: string;
  isResolved: boolean;
  isOutdated: boolean;
  path: string;
  /** At the head. Null for an outdated or file-level thread. */
  line: number | null;
  /** In the commit that the first comment was made on. */
  originalLine: number | null;
  originalStartLine: number | null;
  /** `LEFT` lines count in the base's version of the file. */
  side: 'LEFT' | 'RIGHT';
  /** Never empty. Comments of unsubmitted reviews are left out. */
  comments: [ThreadComment, ...ThreadComment[]];
}

export interface ThreadComment extends Post {
  createdAt: number;
  /** The commit that it was made on. */
  commit: string | null;
  reviewId: string | null;
}

export interface Comment extends Post {
  createdAt: number;
  updatedAt: number;
  reactions: Reaction[];
}

export interface Reaction {
  /** Without the `[bot]` suffix. GitHub can report a bot's reaction as a user's, so there is no type. */
  login: string;
  /** As REST spells it: `+1`, `eyes`. */
  content: string;
  createdAt: number;
}

export interface Commit {
  sha: string;
  message: string;
  /** Authored by the viewer's account or with the operator's git address. */
  isOurs: boolean;
}

export interface CheckRun {
  id: number;
  name: string;
  /** The app's slug. */
  app: string | null;
  suiteId: number | null;
  /** As REST spells them: `in_progress`, `timed_out`. */
  status: string;
  conclusion: string | null;
  startedAt: number | null;
  completedAt: number | null;
  url: string | null;
  output: { title: string; summary: string; text: string };
  /** Read only for runs whose reviewer asks for them. */
  annotations: Annotation[];
}

export interface Annotation {
  path: string;
  line: number | null;
  level: string;
  title: string;
  message: string;
}

export interface CommitStatus {
  context: string;
  state: 'error' | 'failure' | 'pending' | 'success';
  description: string;
  /** Null when GitHub does not say. */
  creator: Actor | null;
  updatedAt: number;
  url: string | null;
}

export interface WorkflowRun {
  id: number;
  workflowId: number;
  suiteId: number | null;
  name: string;
  event: string;
  attempt: number;
  status: string;
  conclusion: string | null;
  url: string;
}

/** The union of rulesets and classic protection on the base branch. */
export interface Rules {
  requiredChecks: string[];
  approvals: number;
  codeOwnerReview: boolean;
  lastPushApproval: boolean;
  resolvedThreads: boolean;
  signatures: boolean;
  linearHistory: boolean;
  mergeQueue: boolean;
  copilotReviews: { onPush: boolean; drafts: boolean } | null;
  /** Types of further rules that can block a merge, such as `required_deployments`. */
  others: string[];
}
