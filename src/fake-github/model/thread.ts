import type { Account } from './accounts.js';
import { hunkUpTo, shiftOf } from './diff.js';
import { Post } from './issue.js';
import type { Pull } from './pull.js';
import type { Review } from './reviews.js';

export interface InlineComment {
  path: string;
  /** Left out for a comment on the whole file. */
  line?: number | null;
  startLine?: number | null;
  side?: 'LEFT' | 'RIGHT';
  body: string;
}

export class ThreadComment extends Post {
  constructor(
    readonly thread: Thread,
    readonly review: Review,
    body: string,
  ) {
    super(review.world, 'PullRequestReviewComment', { body, login: review.author.login });
  }

  get url(): string {
    return `${this.thread.pull.url}#discussion_r${this.id}`;
  }
}

export class Thread {
  readonly id: number;
  readonly pull: Pull;
  readonly path: string;
  readonly side: 'LEFT' | 'RIGHT';
  readonly originalCommit: string;
  readonly originalLine: number | null;
  readonly originalStartLine: number | null;
  readonly comments: [ThreadComment, ...ThreadComment[]];
  resolvedBy: Account | null = null;

  constructor(review: Review, { path, line = null, startLine = null, side = 'RIGHT', body }: InlineComment) {
    this.pull = review.pull;
    this.path = path;
    this.side = side;
    this.originalCommit = review.commit;
    this.originalLine = line;
    this.originalStartLine = startLine;
    this.comments = [new ThreadComment(this, review, body)];
    this.id = review.world.nextId();
    review.world.nodes.set(this.id, this);
  }

  get isResolved(): boolean {
    return this.resolvedBy !== null;
  }

  get isOutdated(): boolean {
    return this.shift() === null;
  }

  get line(): number | null {
    return this.moved(this.originalLine);
  }

  get startLine(): number | null {
    return this.moved(this.originalStartLine);
  }

  /** A comment's commit moves forward with the head for as long as its lines survive. */
  get commit(): string {
    return this.isOutdated ? this.originalCommit : this.pull.head;
  }

  get diffHunk(): string {
    const patch = this.pull.diff(this.originalCommit).get(this.path)?.patch;
    return (patch && this.originalLine && hunkUpTo(patch, this.originalLine, this.side)) || '';
  }

  resolve(login?: string): void {
    this.resolvedBy ??= this.pull.world.account(login);
  }

  unresolve(): void {
    this.resolvedBy = null;
  }

  commentsFor(viewer: Account): ThreadComment[] {
    return this.comments.filter((comment) => comment.review.isVisibleTo(viewer));
  }

  private moved(line: number | null): number | null {
    const shift = this.shift();
    return line === null || shift === null ? null : line + shift;
  }

  private shift(): number | null {
    const { head, repo } = this.pull;
    if (head === this.originalCommit || this.side === 'LEFT') return 0;
    const change = repo.diffs.exact(this.originalCommit, head).get(this.path);
    if (!change) return 0;
    if (this.originalLine === null) return null;
    return shiftOf(change.patch ?? '', this.originalStartLine ?? this.originalLine, this.originalLine);
  }
}
