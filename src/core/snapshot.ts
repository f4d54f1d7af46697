import type { Blocker } from './blockers.js';
import type { Check } from './ci/reading.js';
import type { Pull } from './facts.js';
import type { FindingRef } from './finding.js';
import type { Command } from './inbox/commands.js';
import type { PullRecord } from './record/record.js';
import type { Reviewer } from './review/gate.js';

/** All that the loop knows of GitHub at one head. It enters workflow history, so it holds no logs or raw reviews. */
export interface Snapshot {
  readAt: number;
  pull: Omit<Pull, 'body' | 'nodeId'>;
  /** Names of lists that could not be read to their end. */
  truncated: string[];
  /** The bots that a round waits for. */
  reviewers: Reviewer[];
  /** Those that are open or have a recorded disposition. */
  findings: Sighting[];
  /** People whose change request stands and who have not been asked to look again. */
  objectors: { login: string; reviewId: string }[];
  ci: CiReading;
  /** The state of togreen's own commit status. */
  ownStatus: string | null;
  blockers: Blocker[];
  /** Those that have no acknowledgement yet. */
  commands: Command[];
  record: PullRecord;
}

export interface Sighting extends FindingRef {
  isOpen: boolean;
  /** Hidden in a review that one of togreen's pushes answered, and still without a recorded disposition. */
  isOwed?: boolean;
  /** The start of an open hidden finding's text, in case its review is edited. */
  text?: string;
  /** What people with write access said in its thread, and the id of their last reply. */
  guidance?: { heard: string; text: string };
}

export interface CiReading {
  passed: number;
  /** Every check that has not passed. */
  others: Check[];
  isUnreadable: boolean;
  /** While nothing has reported: what the workflow files and the base branch say will come. */
  outlook: 'expected' | 'filtered_out' | 'unknown';
}
