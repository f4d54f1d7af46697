import type { Check } from '../ci/reading.js';
import type { Assessment, FindingRef, Score } from '../finding.js';
import type { GateIssue, GateVerdict, LabelChange } from '../gate/verdict.js';
import type { PullRef } from '../pull-ref.js';
import type { Posting } from '../record/marker.js';
import type { BotId, MergeMethod, Settings } from '../settings.js';
import type { Snapshot } from '../snapshot.js';
import type { Diagnosis, Entry, Slice } from './ledger.js';

/** Whom an action is for. */
export interface Job {
  ref: PullRef;
  settings: Settings;
}

/** A finding as it is handed to the agent's side, which reads its full text from GitHub. */
export interface Subject extends Pick<Entry, 'revision' | 'text' | 'guidance' | 'assessment' | 'score'> {
  finding: FindingRef;
}

export interface AgentWork {
  head: string;
  budgetLeftUsd: number;
}

export type Worked<Done> = { costUsd: number } & (
  | ({ kind: 'done' } & Done)
  | /** Another attempt may work. */ { kind: 'failed'; reason: string }
  | /** No attempt will. */ { kind: 'refused'; reason: string }
  | { kind: 'limited'; reason: string; retryAt: number }
);

export interface FixOrder extends AgentWork {
  subjects: Subject[];
  /** `fix(auth)` */
  prefix: string;
  /** The slices that this one comes after, or the tree that they make where it is known. */
  onto: { tree: string } | { slices: Slice[] };
  goal:
    { kind: 'review' } | { kind: 'ci'; checks: Check[] } | { kind: 'conflict'; base: string; tip: string };
  undoneFiles: string[];
}

export interface Fixed {
  /** Null when nothing came of it. */
  slice: Omit<Slice, 'approval' | 'preparedAt'> | null;
  /** From the text and the real diff, for each finding of the slice. */
  scores: Record<string, Score>;
  /** Why the others were not fixed. */
  unfixed: Record<string, string>;
  /** Files that the agent changed unasked. */
  leftOut: string[];
}

export interface Answer {
  id: string;
  threadId: string;
  reply: Posting | null;
  resolve: boolean;
}

export type Pushed =
  | { kind: 'pushed'; commits: { key: string; sha: string }[]; at: number }
  | /** Verified anew on this head; the gate runs again before the push. */ {
      kind: 'verified';
      trees: Record<string, string>;
    }
  | { kind: 'stale'; key: string; /** The head has this change already. */ isEmpty?: boolean }
  | { kind: 'broken'; key: string; reason: string };

export type Merged =
  { kind: 'merged' | 'enqueued' | 'pending' } | { kind: 'refused'; reason: string; passing: boolean };

/** Everything that the loop can have done, with what it is given and what comes back. */
export interface Actions {
  observe: {
    given: { known: string | null };
    /** `watchedMs`: how long the repository's watcher can be relied on to nudge the run. */
    result: { digest: string; watchedMs: number; readAt: number; snapshot: Snapshot | null };
  };
  audit: {
    given: { head: string; commits: string[] };
    result: { undone: { sha: string; files: string[] }[] };
  };
  diagnose: { given: { head: string; checks: Check[] }; result: Record<string, Diagnosis> };
  assess: {
    given: AgentWork & { subjects: Subject[]; others: Pick<FindingRef, 'id' | 'path' | 'line' | 'title'>[] };
    result: Worked<{ findings: { id: string; assessment: Assessment; score: Score }[] }>;
  };
  fix: { given: FixOrder; result: Worked<Fixed> | { kind: 'stack_lost'; costUsd: 0 } };
  push: {
    given: { head: string; branch: string; commits: { slice: Slice; message: string }[] };
    result: Pushed;
  };
  defer: {
    given: { head: string; subject: Subject; key: string };
    result: { number: number } | { refused: string };
  };
  answer: {
    given: { answers: Answer[] };
    result: { answered: { id: string; thread?: Entry['thread'] }[] };
  };
  requestReview: {
    given: {
      bot: BotId;
      how:
        | { login: string; /** Even if a request is outstanding, since it has timed out. */ again: boolean }
        | Posting;
    };
    result: { at: number; failure?: string };
  };
  askPeople: { given: { logins: string[]; keys: string[] }; result: { refused?: string } };
  rerun: { given: { id: number; attempt: number }; result: { refused?: string } };
  updateBranch: { given: { head: string }; result: { at: number; refused?: string } };
  comment: { given: Posting; result: null };
  sweep: { given: AgentWork & { before: string; after: string; key: string }; result: { costUsd: number } };
  setStatus: {
    given: { sha: string; state: 'pending' | 'success'; description: string };
    result: null;
  };
  merge: { given: { sha: string; method: MergeMethod }; result: Merged };
  deleteBranch: { given: { branch: string; base: string; tip: string }; result: { reason?: string } };
  review: {
    /** `obstacle`: why issues would go to a person. `ruling`: the verdict, where no agent is to read. */
    given: AgentWork & {
      key: string;
      obstacle: string | null;
      ruling: Pick<GateVerdict, 'verdict' | 'reason'> | null;
    };
    result: { costUsd: number } & (
      | { kind: 'done'; verdict: GateVerdict; issues: GateIssue[] }
      | { kind: 'limited'; reason: string; retryAt: number }
    );
  };
  label: { given: LabelChange; result: null };
  showDiff: {
    given: Pick<Slice, 'key' | 'digest' | 'patch'> & { id: string; introduction: string };
    result: null;
  };
  notify: {
    given: { state: string; summary: string; needs: string[]; url: string | null };
    result: { failure?: string };
  };
  cleanUp: { given: null; result: null };
}

export type ActionName = keyof Actions;
export type Given<Name extends ActionName> = Actions[Name]['given'];
export type Result<Name extends ActionName> = Actions[Name]['result'];
