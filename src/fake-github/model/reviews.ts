import { reaches, type Account } from './accounts.js';
import { invalid } from './errors.js';
import { Post } from './issue.js';
import type { Pull } from './pull.js';
import { Thread, ThreadComment, type InlineComment } from './thread.js';

export type ReviewState = 'PENDING' | 'COMMENTED' | 'APPROVED' | 'CHANGES_REQUESTED' | 'DISMISSED';

export interface ReviewOptions {
  login?: string;
  body?: string;
  /** `PENDING` makes an unsubmitted draft. */
  state?: ReviewState;
  commit?: string;
  comments?: InlineComment[];
}

export class Review extends Post {
  readonly commit: string;
  state: ReviewState;
  submittedAt: number | null;

  constructor(
    readonly pull: Pull,
    { login, body = '', state = 'COMMENTED', commit = pull.head }: ReviewOptions,
  ) {
    super(pull.world, 'PullRequestReview', { body, login });
    if (draftOf(pull, this.author)) {
      throw invalid(
        'PullRequestReview',
        'user_id',
        'user_id can only have one pending review per pull request',
      );
    }
    this.commit = commit;
    this.state = state;
    this.submittedAt = state === 'PENDING' ? null : this.createdAt;
  }

  get url(): string {
    return `${this.pull.url}#pullrequestreview-${this.id}`;
  }

  get comments(): ThreadComment[] {
    return this.pull.threads.flatMap((thread) => thread.comments).filter(({ review }) => review === this);
  }

  isVisibleTo(viewer: Account): boolean {
    return this.state !== 'PENDING' || this.author === viewer;
  }

  submit(state: ReviewState = 'COMMENTED'): void {
    this.state = state;
    this.submittedAt = this.world.now();
    this.pull.reviewRequests.delete(this.author);
    this.pull.touch();
    this.world.events.emit('review', { pull: this.pull, review: this });
  }
}

function draftOf(pull: Pull, author: Account): Review | undefined {
  return pull.reviews.find((review) => review.state === 'PENDING' && review.author === author);
}

export function addReview(pull: Pull, options: ReviewOptions): Review {
  const review = new Review(pull, options);
  pull.threads.push(...(options.comments ?? []).map((comment) => new Thread(review, comment)));
  pull.reviews.push(review);
  if (review.state !== 'PENDING') review.submit(review.state);
  return review;
}

/** GitHub creates an empty review for each inline reply. */
export function addReply(thread: Thread, body: string, login?: string): ThreadComment {
  const { pull } = thread;
  const comment = new ThreadComment(thread, new Review(pull, { login }), body);
  thread.comments.push(comment);
  pull.reviews.push(comment.review);
  pull.touch();
  pull.world.events.emit('reply', { pull, thread, comment });
  return comment;
}

function latestPerAuthor(reviews: Review[]): Review[] {
  return [...new Map(reviews.map((review) => [review.author, review])).values()];
}

/** The standing approval or objection of each reviewer with write access. */
export function opinions(pull: Pull): Review[] {
  const verdicts = pull.reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
  return latestPerAuthor(verdicts).filter(
    ({ state, author }) => state !== 'DISMISSED' && reaches(pull.repo.roleOf(author), 'write'),
  );
}
