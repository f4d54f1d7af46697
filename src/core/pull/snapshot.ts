import type { Blocker } from './blockers.js';
import type { CiSummary } from './ci/summary.js';
import type { Pull } from './facts.js';
import type { Finding, FindingRef } from './finding.js';
import type { SetAside } from './findings/set-aside.js';
import type { CommentCommand } from './comment-commands.js';
import type { PullRecord } from './record/record.js';
import type { Reviewer } from './reviewers/reviewer.js';

/**
 * Everything that a run's rules know about the pull request at one head. It is made from `Facts` and stored in
 * workflow history, so it holds no logs or whole reviews.
 */
export interface Snapshot {
  readAt: number;
  pull: Omit<Pull, 'body' | 'nodeId'>;
  /** The names of the lists that were too long to read to their end. */
  truncated: string[];
  /** The bots that a round waits for. */
  reviewers: Reviewer[];
  /** The findings that are open, have a recorded outcome, or are still owed one. */
  findings: SnapshotFinding[];
  /** The posts that are no findings, each with the reason. */
  setAside: SetAside[];
  /** The people who still request changes and have not been asked to review again. */
  objectors: { login: string; reviewId: string }[];
  ci: CiSummary;
  /** The state of togreen's own commit status. */
  ownStatus: string | null;
  blockers: Blocker[];
  /** The base requires linear history, and has no merge queue that would choose the method. */
  forbidsMergeCommits?: boolean;
  /** The `/togreen` commands that have no reply yet. */
  commands: CommentCommand[];
  record: PullRecord;
}

/** A finding as a snapshot stores it: its `FindingRef`, and the little that the rules need of the rest. */
export interface SnapshotFinding extends FindingRef, Pick<Finding, 'isOpen'> {
  /**
   * This hidden finding is no longer open, because togreen pushed on top of the reviewed commit, but the pull
   * request does not record its outcome yet.
   */
  isOwed?: boolean;
  /** The start of an open hidden finding's text. It is kept because the bot may edit its review. */
  text?: string;
  /** The latest replies in its thread by people with write access. `heard` is the id of the last one. */
  guidance?: { heard: string; text: string };
}
