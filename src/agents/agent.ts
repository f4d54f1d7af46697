import type { Assessment, Finding } from '../core/finding.js';
import type { Account } from '../core/publish/account.js';
import type { SandboxPolicy } from '../core/settings.js';

export interface TaskFinding extends Pick<
  Finding,
  'id' | 'path' | 'line' | 'body' | 'origin' | 'suggestion'
> {
  /** What a trusted person said about how to handle it. */
  guidance?: string;
  /** In a `fix`: what the assessment found. */
  assessment?: Assessment;
}

interface Tasks {
  assess: {
    given: {
      findings: TaskFinding[];
      /** Other findings of this pull request, which these may repeat. */
      others: { id: string; path: string | null; line: number | null; title: string }[];
    };
    answer: { findings: ({ id: string } & Assessment)[] };
  };
  fix: {
    given: { findings: TaskFinding[]; previousFailure?: string };
    answer: { findings: { id: string; outcome: 'fixed' | 'partial' | 'failed'; summary: string }[] };
  };
  fix_ci: {
    given: { checks: { name: string; log: string }[]; guidance?: string; previousFailure?: string };
    answer: { summary: string };
  };
  resolve_conflicts: {
    /** The files hold git's conflict markers. */
    given: { base: string; files: string[]; guidance?: string; previousFailure?: string };
    answer: { summary: string };
  };
  sweep: {
    /** `diff` is the whole pull request; `commits` are togreen's own fixes. */
    given: { diff: string; commits: { sha: string; message: string }[] };
    answer: { summary: string };
  };
  review: {
    /** `issue` is the linked issue's text; `checklist` comes from the default branch. */
    given: { diff: string; description: string; issue: string | null; checklist: string | null };
    answer: { issues: { path: string | null; line: number | null; problem: string; fix: string }[] };
  };
  describe: {
    /** `template` is the repository's form for descriptions, from the default branch. */
    given: {
      diff: string;
      files: string[];
      commits: { sha: string; message: string }[];
      issue: string | null;
      template: string | null;
    };
    answer: Account;
  };
}

export type TaskName = keyof Tasks;
export type Task<Name extends TaskName = TaskName> = { [N in Name]: { task: N } & Tasks[N]['given'] }[Name];
export type Answer<Name extends TaskName> = Tasks[Name]['answer'];

export interface AgentContext {
  /** A checkout of the head with the fixes accepted so far. */
  worktree: string;
  /** The bare clone behind the worktree. */
  gitDir: string;
  pull: { title: string; description: string };
  /** The repository's instructions for contributors and agents, from the default branch. */
  conventions: string;
  /** Reads a file as it was in a commit. Null when either is gone. */
  readAt(commit: string, path: string): Promise<Buffer | null>;
  sandbox: SandboxPolicy;
  /** Folders that an agent must not read, apart from the worktree: togreen's home. */
  hide: string[];
  /** Variables that a custom agent may see, such as the key to its model. */
  passEnv?: string[];
  timeoutMs: number;
  budgetLeftUsd: number;
  signal: AbortSignal;
}

export type AgentResult<Name extends TaskName> = {
  /** Real money only: a subscription's notional price is 0. */
  costUsd: number;
} & (
  | /** Valid, and about exactly the findings that were given. */ { kind: 'answered'; answer: Answer<Name> }
  | { kind: 'unsupported' }
  | /** It hung, crashed or answered badly; another attempt may work. */ { kind: 'failed'; reason: string }
  | /** A usage limit that ends by itself. */ { kind: 'limited'; reason: string; retryAt: number }
);

/**
 * One attempt at one task. The agent edits files and togreen does the rest.
 * What no retry can mend (not installed, not logged in, no credit) is thrown as a `TogreenError`.
 */
export interface Agent {
  name: string;
  run<Name extends TaskName>(task: Task<Name>, context: AgentContext): Promise<AgentResult<Name>>;
}

/** The other tasks only read. */
export function editsFiles({ task }: Task): boolean {
  return task === 'fix' || task === 'fix_ci' || task === 'resolve_conflicts';
}
