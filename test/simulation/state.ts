import type {
  Actor,
  CheckRun,
  Comment,
  CommitStatus,
  Facts,
  Reaction,
  Review,
  Thread,
  WorkflowRun,
} from '../../src/core/pull/facts.js';
import { bot, facts, person } from '../support/facts.js';
import type { BotName, Scenario } from './scenario.js';

export const OPERATOR = person();
export const COLLEAGUE = person('ines-oak');

export const UNKNOWN_BOT = bot('linterly');

/** What a colleague may say in the conversation. The model's agent mistakes the hold for chat. */
export const REMARKS = {
  hold: 'Please do not merge this yet.',
  question: 'Why is this counted here?',
  chat: 'I ran into the same thing last week.',
};

export const HOLDING_LABELS = ['needs-human', 'do-not-merge/hold', 'WIP'];

/** The second sounds as if it would pass, and does not. */
export const MERGE_FAILURES = ['A hidden rule is violated.', 'A hidden hook failed, so try again.'];

/** What the agent will make of a defect. */
export type Nature = 'simple' | 'risky' | 'hard' | 'deferrable' | 'unclear' | 'false';

/** Something that reviewers may object to. No two share a line, so the line names it. */
export interface Defect {
  path: string;
  line: number;
  nature: Nature;
}

/** One time that a reviewer raised a defect. */
export interface Objection {
  defect: Defect;
  at: number;
  commit: string;
  /** Null for one that is hidden in its review's body. */
  threadId: string | null;
  reviewId: string;
}

export interface Commit {
  sha: string;
  parent: Commit | null;
  message: string;
  isOurs: boolean;
  at: number;
  /** The lines of the defects that are fixed in this commit. */
  fixed: number[];
  /** Its tests really fail. */
  isBroken: boolean;
  /** The newest commit of the base that it holds. These are numbered. */
  base: number;
}

type On<Item> = Item & { sha: string };

/** GitHub at one moment. It is never changed, so an old one serves as a stale read. */
export interface State {
  at: number;
  pull: 'open' | 'closed' | 'merged';
  tip: Commit;
  /** What the pull request shows, which follows the tip with a delay. */
  head: Commit;
  hasBranch: boolean;
  base: number;
  /** The newest commit of the base that conflicts with the branch. */
  conflictingBase: number;
  isMergeabilityKnown: boolean;
  labels: string[];
  /** In a native stack, the pull request below has not merged yet. */
  isBelowUnmerged: boolean;
  /** Why every merge fails in the background, until a person has read this. */
  mergeFailure: string | null;
  requested: Actor[];
  reviews: Review[];
  threads: Thread[];
  comments: Comment[];
  reactions: Reaction[];
  issues: { number: number; title: string; body: string }[];
  checkRuns: On<CheckRun>[];
  workflowRuns: On<WorkflowRun>[];
  statuses: On<CommitStatus>[];

  // The rest is the truth behind it. The oracle reads it, and togreen never does.
  objections: Objection[];
  /** These are keyed by bot and SHA. */
  reviewing: Partial<Record<`${BotName} ${string}`, { stage: 'working' | 'failed' | 'landed'; at: number }>>;
  /** These are keyed by job and SHA. */
  jobs: Partial<Record<string, 'running' | 'failed' | 'passed'>>;
  /** Pushes of togreen that held a fix. */
  rounds: number;
}

export function historyOf(commit: Commit | null): Commit[] {
  return commit ? [...historyOf(commit.parent), commit] : [];
}

export function hasConflict({ conflictingBase }: State, commit: Commit): boolean {
  return conflictingBase > commit.base;
}

export function baseSha(base: number): string {
  return `ba5e${base}`.padEnd(40, 'f');
}

export function factsOf(state: State, scenario: Scenario, readAt: number): Facts {
  const { head, tip, reviews, threads, comments, reactions } = state;
  const isOnHead = ({ sha }: { sha: string }) => sha === head.sha;
  const mergeable = !state.isMergeabilityKnown ? 'unknown' : hasConflict(state, head) ? 'conflicting' : 'yes';
  const isBehind = scenario.rules.mustBeUpToDate && head.base < state.base;
  return facts({
    ...{ readAt, reviews, threads, comments, reactions },
    pull: {
      state: state.pull,
      head: head.sha,
      pushedAt: head.at,
      branchTip: state.hasBranch ? tip.sha : null,
      baseTip: baseSha(state.base),
      labels: state.labels,
      ...(scenario.isInStack && { stack: { base: 'main', unmergedBelow: state.isBelowUnmerged ? [6] : [] } }),
      mergeable,
      mergeState: ({ unknown: 'unknown', conflicting: 'dirty', yes: isBehind ? 'behind' : 'clean' } as const)[
        mergeable
      ],
    },
    rules: {
      ...scenario.rules,
      copilotReviews: scenario.copilotReviewsPushes ? { onPush: true, drafts: false } : null,
    },
    reviewRequests: state.requested,
    commits: historyOf(head),
    checkRuns: state.checkRuns.filter(isOnHead),
    workflowRuns: state.workflowRuns.filter(isOnHead),
    statuses: state.statuses.filter(isOnHead),
    writers: [OPERATOR.login, COLLEAGUE.login],
  });
}
