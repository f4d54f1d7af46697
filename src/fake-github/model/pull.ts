import type { Account } from './accounts.js';
import type {
  CheckRun,
  CheckRunOptions,
  CommitStatus,
  StatusOptions,
  WorkflowRun,
  WorkflowRunOptions,
} from './checks.js';
import type { ChangedFile, Diff } from './diff.js';
import { invalid } from './errors.js';
import { loadFixture } from './fixture.js';
import type { Commit } from './git.js';
import { Issue, type IssueOptions, type PostOptions } from './issue.js';
import { autoMergeIfReady, merge, type MergeOptions, type MergeRequest } from './merging.js';
import type { PushOptions } from './repo-options.js';
import type { Repo } from './repo.js';
import { addReply, addReview, type Review, type ReviewOptions } from './reviews.js';
import { mergeState, type MergeMethod, type MergeState, type Protection } from './rules.js';
import type { Stack } from './stack.js';
import type { Thread, ThreadComment } from './thread.js';

export interface PullSource extends IssueOptions {
  headRepo: Repo;
  branch: string;
  base: string;
  draft?: boolean;
}

export type TimelineEvent = { id: number; at: number } & (
  | { type: 'REMOVED_FROM_MERGE_QUEUE_EVENT'; reason: string }
  | { type: 'REVIEW_REQUESTED_EVENT'; reviewer: Account }
);

export class Pull extends Issue {
  readonly headRepo: Repo;
  readonly branch: string;
  readonly reviews: Review[] = [];
  readonly threads: Thread[] = [];
  readonly reviewRequests = new Set<Account>();
  readonly mergeRequests: MergeRequest[] = [];
  readonly timeline: TimelineEvent[] = [];
  base: string;
  /** The head that the API shows, which can lag behind `branchTip`. */
  head: string;
  /** The base as it was at the last push to the head. GitHub shows this one, not `baseTip`. */
  baseSha: string;
  isDraft: boolean;
  lastPusher: Account;
  maintainerCanModify = true;
  /** How many more reads say `UNKNOWN` for mergeability. */
  unknownReads: number;
  merged: { sha: string; by: Account; method: MergeMethod } | null = null;
  autoMerge: { by: Account; method: MergeMethod; at: number } | null = null;
  queueEntry: { id: number; by: Account; at: number; state: string } | null = null;
  stack: Stack | null = null;
  private isHeadHeld = false;

  constructor(repo: Repo, source: PullSource) {
    super(repo, source);
    this.headRepo = source.headRepo;
    this.branch = source.branch;
    this.base = source.base;
    this.head = source.headRepo.sha(source.branch);
    this.baseSha = repo.sha(source.base);
    this.isDraft = source.draft ?? false;
    this.lastPusher = this.author;
    this.unknownReads = this.world.quirks.unknownReads;
    repo.git.setRef(`refs/pull/${this.number}/head`, this.head);
    this.world.events.emit('head', { pull: this, opened: true });
  }

  override get url(): string {
    return `${this.repo.url}/pull/${this.number}`;
  }

  get state(): 'open' | 'closed' | 'merged' {
    if (this.merged) return 'merged';
    return this.isOpen ? 'open' : 'closed';
  }

  get branchTip(): string | undefined {
    return this.headRepo.branches.get(this.branch);
  }

  get baseTip(): string {
    return this.repo.branches.get(this.base) ?? this.baseSha;
  }

  get rules(): Protection[] {
    return this.repo.rulesFor(this.stack?.base ?? this.base);
  }

  get hasConflicts(): boolean {
    return this.repo.git.mergeTree(this.baseTip, this.head) === null;
  }

  get isBehind(): boolean {
    return this.repo.git.mergeBase(this.baseTip, this.head) !== this.baseTip;
  }

  get commits(): Commit[] {
    return this.repo.git.log(this.head, this.baseSha);
  }

  diff(at = this.head): Diff {
    const { git, diffs } = this.repo;
    return diffs.shown(git.mergeBase(this.baseSha, at) ?? this.baseSha, at);
  }

  files(at?: string): ChangedFile[] {
    return [...this.diff(at).values()];
  }

  /** A file as it is on the branch. */
  read(path: string): string | undefined {
    return this.repo.read(path, this.branchTip ?? this.head);
  }

  /** Reads the mergeability as a client would, which uses up one of `unknownReads`. */
  readMergeState(): MergeState {
    if (!this.isOpen) return 'unknown';
    if (this.unknownReads === 0) return mergeState(this);
    this.unknownReads -= 1;
    return 'unknown';
  }

  push(options: Omit<PushOptions, 'branch'>): string {
    return this.headRepo.push({ author: this.author.login, ...options, branch: this.branch });
  }

  /** Keeps showing the present head, whatever is pushed, until the returned function is called. */
  holdHead(): () => void {
    this.isHeadHeld = true;
    return () => {
      this.isHeadHeld = false;
      this.followBranch();
    };
  }

  followBranch(): void {
    const tip = this.branchTip;
    if (this.isHeadHeld || !this.isOpen || tip === undefined || tip === this.head) return;
    this.head = tip;
    this.baseSha = this.baseTip;
    this.unknownReads = this.world.quirks.unknownReads;
    this.repo.git.setRef(`refs/pull/${this.number}/head`, tip);
    if (this.rules.some((rule) => rule.dismissStaleReviews)) {
      for (const review of this.reviews) if (review.state === 'APPROVED') review.state = 'DISMISSED';
    }
    this.touch();
    this.world.events.emit('head', { pull: this, opened: false });
  }

  retarget(base: string): void {
    const tip = this.repo.branches.get(base);
    if (!tip) throw invalid('PullRequest', 'base', `Proposed base branch '${base}' was not found`);
    if (!this.isOpen)
      throw invalid('PullRequest', 'base', 'Cannot change the base branch of a closed pull request.');
    this.base = base;
    this.baseSha = tip;
    this.touch();
  }

  markReady(): void {
    if (!this.isDraft) return;
    this.isDraft = false;
    this.touch();
    this.world.events.emit('ready', { pull: this });
  }

  requestReview(login: string): void {
    const reviewer = this.world.account(login);
    this.reviewRequests.add(reviewer);
    this.timeline.push({ ...this.stamp(), type: 'REVIEW_REQUESTED_EVENT', reviewer });
    this.touch();
    this.world.events.emit('reviewRequested', { pull: this, reviewer });
  }

  review(options: ReviewOptions): Review {
    return addReview(this, options);
  }

  reply(thread: Thread, { body, login }: PostOptions): ThreadComment {
    return addReply(thread, body, login);
  }

  checkRun(options: CheckRunOptions): CheckRun {
    return this.repo.checkRun(this.head, options);
  }

  status(options: StatusOptions): CommitStatus {
    return this.repo.status(this.head, options);
  }

  workflowRun(options: WorkflowRunOptions): WorkflowRun {
    return this.repo.workflowRun(this.head, options);
  }

  load(fixture: unknown): void {
    loadFixture(this, fixture);
  }

  /** Merges whatever the rules say, as an administrator or the merge queue does. */
  merge({ login, ...options }: MergeOptions & { login?: string } = {}): string {
    return merge(this, this.world.account(login), options);
  }

  enableAutoMerge({ login, method = 'squash' }: { login?: string; method?: MergeMethod } = {}): void {
    this.autoMerge = { by: this.world.account(login), method, at: this.world.now() };
    autoMergeIfReady(this);
  }

  /** Takes the pull request out of the merge queue. */
  eject(reason = 'failed_checks'): void {
    if (!this.queueEntry) return;
    this.queueEntry = this.autoMerge = null;
    this.timeline.push({ ...this.stamp(), type: 'REMOVED_FROM_MERGE_QUEUE_EVENT', reason });
  }

  override close(): void {
    if (!this.isOpen) return;
    this.eject('manual');
    this.autoMerge = null;
    super.close();
  }

  private stamp(): { id: number; at: number } {
    return { id: this.world.nextId(), at: this.world.now() };
  }
}
