import type { Actor, CheckRun, CommitStatus, Facts, Thread } from './facts.js';
import type { BotId, Severity, Waits } from './settings.js';

/** What togreen must know about one vendor's reviewer. Every method is pure and never throws. */
export interface ReviewBot {
  id: BotId;
  /** For people: "CodeRabbit". */
  name: string;
  /** By account type and whole login. */
  isAuthor(actor: Actor): boolean;
  /** It can review, and find nothing, with reactions alone. They carry no account type, so no person may have its login. */
  reviewsByReacting?: boolean;
  /** The bot's own runs and statuses are not CI. */
  ownsRun(run: CheckRun, facts: Facts): boolean;
  ownsStatus(status: CommitStatus): boolean;
  /** Whether findings can hide in this run's annotations, which cost a request to read. */
  needsAnnotations?(run: CheckRun): boolean;

  /** Is a review pending, and has one landed at the head? */
  progress(facts: Facts, wait: Pick<Waits, 'settle'>): Progress;
  /**
   * What a thread that this bot's account opened says. Null when it is no review finding.
   * Of the reviews, `facts` holds only the one that opened the thread.
   */
  inline(thread: Thread, facts: Facts): Remark | null;
  /** Findings that have no thread, from every review that can still be read. */
  hidden(facts: Facts): HiddenRemark[];
  /** How to ask for a review of the head. */
  request(facts: Facts): ReviewRequest;
  /** Whether it will review the head unasked, so that asking would pay for a second review. */
  reviewsUnasked(facts: Facts): boolean;
}

export type Progress = {
  /** Sentences that name what the state rests on, the deciding one first. */
  evidence: string[];
} & (
  | { state: 'landed' | 'not_started' | 'inconclusive' }
  | { state: 'running'; /** When time alone changes the state. */ until?: number }
  | { state: 'failed' | 'dismissed'; occurrence: Occurrence }
  | { state: 'unavailable'; occurrence: Occurrence; obstacle: Obstacle; retryAt?: number }
);

/** Tells one failure from the next: the id of the review, run or comment edit that shows it. */
export type Occurrence = string;

/**
 * `error` and `skipped` (a draft, a pause) are worth asking again, `rate_limit` after `retryAt`.
 * The rest need a person.
 */
export type Obstacle = 'error' | 'skipped' | 'rate_limit' | 'quota' | 'size' | 'refused';

export interface Remark {
  /** Markdown without the vendor's badges, footers and prompts for agents. */
  body: string;
  severity: Severity | null;
  /** The text of the one suggestion block, without a final newline. Empty deletes the lines. */
  suggestion: string | null;
}

export interface HiddenRemark extends Remark {
  path: string | null;
  /** The last line of the range. */
  line: number | null;
  startLine: number | null;
  /** The commit that was reviewed. */
  commit: string | null;
  url: string;
  /** From the review that decides at the head, or from an older one that the bot does not repeat. */
  standing: boolean;
  /** Set when the body is raw text that the adapter could not read; says what did not add up. */
  warning?: string;
}

export type ReviewRequest = { via: 'reviewer'; login: string } | { via: 'comment'; body: string };
