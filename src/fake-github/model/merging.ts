import { randomUUID } from 'node:crypto';
import type { Account } from './accounts.js';
import { ApiError } from './errors.js';
import type { Signature } from './git.js';
import type { Stack } from './stack.js';
import type { Pull } from './pull.js';
import { violations, type MergeMethod, type Protection } from './rules.js';

export interface MergeOptions {
  method?: MergeMethod;
  /** The head that the caller expects. */
  sha?: string;
  title?: string;
  message?: string;
}

export interface MergeRequest extends MergeOptions {
  uuid: string;
  sha: string;
  action: 'default' | 'direct_merge' | 'merge_queue';
  status: 'pending' | 'merged' | 'enqueued' | 'failed';
  failure?: string;
}

export function hasQueue(pull: Pull): boolean {
  return pull.rules.some((rule) => rule.mergeQueue);
}

/** Merges as the API does: only when the rules allow it. */
export function mergeChecked(pull: Pull, by: Account, options: MergeOptions, mayBypass: boolean): string {
  const rules = mayBypass ? pull.repo.rulesBinding(by, pull.stack?.base ?? pull.base) : pull.rules;
  const { method = 'merge' } = options;
  const below = pull.stack?.openBelow(pull) ?? [];
  checkMergeable(pull, options.sha, rules);
  for (const lower of below) checkMergeable(lower, undefined, rules);
  if (rules.some((rule) => rule.mergeQueue)) throw violated(['Changes must be made through the merge queue']);
  const forbids = (rule: Protection): boolean =>
    rule.mergeMethods?.includes(method) === false || (method === 'merge' && rule.linearHistory === true);
  if (!pull.repo.mergeMethods.includes(method) || rules.some(forbids)) {
    const kind = { merge: 'Merge commits', squash: 'Squash merges', rebase: 'Rebase merges' }[method];
    throw new ApiError(405, `${kind} are not allowed on this repository.`);
  }
  for (const lower of below) merge(lower, by, { method });
  return merge(pull, by, options);
}

export function merge(pull: Pull, by: Account, options: MergeOptions): string {
  const { repo } = pull;
  const sha = mergedCommit(pull, by, options);
  pull.merged = { sha, by, method: options.method ?? 'merge' };
  pull.eject('merged');
  pull.close();
  repo.setBranch(pull.base, sha, by);
  if (pull.stack) restack(pull.stack, by);
  if (repo.deleteBranchOnMerge && pull.headRepo === repo) {
    for (const child of repo.openPulls.filter(({ base }) => base === pull.branch)) child.retarget(pull.base);
    repo.setBranch(pull.branch, null, by);
  }
  return sha;
}

export function enqueue(pull: Pull, by: Account, expectedHead?: string): void {
  const queue = pull.rules.find((rule) => rule.mergeQueue)?.mergeQueue;
  if (!queue) throw new ApiError(422, `No merge queue found for branch '${pull.base}'`);
  if (pull.queueEntry) throw new ApiError(422, 'Pull request is already in the queue');
  // The queue tests each entry on the newest base, so the branch need not be up to date.
  checkMergeable(
    pull,
    expectedHead,
    pull.rules.map((rule) => ({ ...rule, mustBeUpToDate: false })),
  );
  const entry = { id: pull.world.nextId(), by, at: pull.world.now(), state: 'AWAITING_CHECKS' };
  pull.queueEntry = entry;
  if (queue === true) return;
  pull.world.background.after(queue.mergeAfterMs, () => {
    if (pull.queueEntry !== entry) return;
    if (pull.hasConflicts) pull.eject('merge_conflict');
    else merge(pull, by, { method: 'squash' });
  });
}

/** Accepts a merge request at once and checks the rules later. A push in between fails the request. */
export function mergeLater(
  pull: Pull,
  by: Account,
  options: Omit<MergeRequest, 'uuid' | 'status'>,
  mayBypass: boolean,
): MergeRequest {
  const request: MergeRequest = { ...options, uuid: randomUUID(), status: 'pending' };
  pull.mergeRequests.push(request);
  pull.world.background.after(pull.world.quirks.backgroundMs, () => {
    const queues = request.action === 'merge_queue' || (request.action === 'default' && hasQueue(pull));
    try {
      if (queues) enqueue(pull, by, request.sha);
      else mergeChecked(pull, by, request, mayBypass);
      request.status = queues ? 'enqueued' : 'merged';
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      request.status = 'failed';
      request.failure = error.message;
    }
  });
  return request;
}

/** GitHub's auto-merge waits for the branch rules and for nothing else. */
export function autoMergeIfReady(pull: Pull): void {
  const { autoMerge } = pull;
  if (!autoMerge || pull.isDraft || pull.queueEntry || pull.head !== pull.branchTip) return;
  if (pull.hasConflicts || violations(pull).length > 0) return;
  if (hasQueue(pull)) enqueue(pull, autoMerge.by);
  else merge(pull, autoMerge.by, autoMerge);
}

export function updateBranch(pull: Pull, by: Account, expectedHead = pull.head): void {
  const { repo, world, head, branchTip, baseTip } = pull;
  if (expectedHead !== branchTip) throw new ApiError(422, "expected head sha didn't match current head ref.");
  if (!pull.isBehind) throw new ApiError(422, 'There are no new commits on the base branch.');
  const tree = repo.git.mergeTree(baseTip, head);
  if (tree === null) throw new ApiError(422, 'merge conflict between base and head');
  world.background.after(world.quirks.backgroundMs, () => {
    if (pull.branchTip !== head) return;
    const message = `Merge branch '${pull.base}' into ${pull.branch}`;
    const commit = {
      tree,
      parents: [head, baseTip],
      author: repo.signature(by),
      committer: webFlow(pull),
      message,
    };
    pull.headRepo.setBranch(pull.branch, repo.git.commitTree(commit), by);
  });
}

function checkMergeable(pull: Pull, expectedHead: string | undefined, rules: Protection[]): void {
  if (!pull.isOpen || pull.hasConflicts) throw new ApiError(405, 'Pull Request is not mergeable');
  if (pull.isDraft) throw new ApiError(405, 'Pull Request is still a draft');
  if (pull.head !== pull.branchTip) {
    throw new ApiError(409, 'Head branch is out of date. Review and try the merge again.');
  }
  if (expectedHead !== undefined && expectedHead !== pull.head) {
    throw new ApiError(409, 'Head branch was modified. Review and try the merge again.');
  }
  const sentences = violations(pull, rules);
  if (sentences.length > 0) throw violated(sentences);
}

function violated(sentences: string[]): ApiError {
  return new ApiError(405, `Repository rule violations found\n\n${sentences.join('\n\n')}\n\n`);
}

function webFlow(pull: Pull): Signature {
  return { name: 'GitHub', email: 'noreply@github.com', at: pull.world.now() };
}

function mergedCommit(pull: Pull, by: Account, { method = 'merge', title, message }: MergeOptions): string {
  const { repo, baseTip, head, number } = pull;
  const tree = repo.git.mergeTree(baseTip, head);
  if (tree === null) throw new ApiError(405, 'Pull Request is not mergeable');
  if (method === 'rebase') return rebased(pull);
  const squashes = method === 'squash';
  const subject = squashes
    ? `${pull.title} (#${number})`
    : `Merge pull request #${number} from ${pull.headRepo.owner}/${pull.branch}`;
  return repo.git.commitTree({
    tree,
    parents: squashes ? [baseTip] : [baseTip, head],
    author: repo.signature(squashes ? pull.author : by),
    committer: webFlow(pull),
    message: `${title ?? subject}\n\n${message ?? (squashes ? '' : pull.title)}`.trim(),
  });
}

function restack({ open, base }: Stack, by: Account): void {
  const own = open.map((pull) => ({ pull, commits: pull.commits }));
  open[0]?.retarget(base);
  for (const { pull, commits } of own) {
    pull.repo.setBranch(pull.branch, rebased(pull, commits), by);
    pull.followBranch();
  }
}

function rebased(pull: Pull, commits = pull.commits): string {
  const { git } = pull.repo;
  let tip = pull.baseTip;
  for (const commit of commits.filter(({ parents }) => parents.length === 1)) {
    // This is a cherry-pick without a worktree: the commit is merged with a sibling commit that holds the tip's tree.
    const sibling = git.commitTree({ ...commit, tree: git.commit(tip).tree });
    const tree = git.mergeTree(sibling, commit.sha);
    if (tree === null) throw new ApiError(405, "This branch can't be rebased");
    tip = git.commitTree({ ...commit, tree, parents: [tip], committer: webFlow(pull) });
  }
  return tip;
}
