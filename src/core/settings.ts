export const BOT_IDS = [
  'copilot',
  'coderabbit',
  'codex',
  'greptile',
  'gemini',
  'bugbot',
  'sourcery',
  'claude',
] as const;
export type BotId = (typeof BOT_IDS)[number];

/** Mildest first. */
export const SEVERITIES = ['nit', 'low', 'medium', 'high'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const TRIAGE_POLICIES = ['standard', 'conservative', 'confirm', 'auto'] as const;
export type TriagePolicy = (typeof TRIAGE_POLICIES)[number];

export const MERGE_METHODS = ['squash', 'merge', 'rebase'] as const;
export type MergeMethod = (typeof MERGE_METHODS)[number];

export const THREAD_POLICIES = ['evidenced', 'never'] as const;
export const RED_CI_POLICIES = ['fix', 'ask'] as const;

export type SandboxPolicy = 'auto' | 'required' | 'off';
export type AgentChoice =
  'auto' | 'claude' | 'codex' | 'copilot' | 'gemini' | 'suggestions' | { command: string[] };

/** All in milliseconds. */
export interface Waits {
  poll: number;
  settle: number;
  checks: number;
  ci: number;
  review: number;
  approval: number;
  /** The time limit of one call of the agent. */
  agent: number;
  /** The time limit of one `setup` or `verify` command. */
  verify: number;
  /** The gap between two writes, which GitHub asks for. */
  write: number;
}

export interface Labels {
  /** The review gate's three verdicts. */
  approved: string;
  rework: string;
  human: string;
  /** What `drain` works through. */
  queue: string;
  /** Adding it starts a run. */
  fix: string;
}

/** A run's settings with every default filled in. They enter workflow history, so they hold no secret. */
export interface Settings {
  reviewers: 'auto' | BotId[];
  optionalReviewers: BotId[];
  minSeverity: Severity;
  maxRounds: number;
  nitRounds: number;
  triage: TriagePolicy;
  threads: (typeof THREAD_POLICIES)[number];
  onRedCi: (typeof RED_CI_POLICIES)[number];
  rerunCi: boolean;
  merge: 'off' | MergeMethod;
  deleteBranch: boolean;
  gate: boolean;
  labels: Labels;
  status: boolean;
  setup: string[];
  verify: string[];
  protectedPaths: string[];
  budget: { usd: number };
  wait: Waits;
  agent: AgentChoice;
  sandbox: SandboxPolicy;
  passEnv: string[];
  /** Logins whose pull requests may be driven besides the operator's own; `*` is anyone. */
  allowAuthors: string[];
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

export const DEFAULT_SETTINGS: Settings = {
  reviewers: 'auto',
  optionalReviewers: [],
  minSeverity: 'nit',
  maxRounds: 3,
  nitRounds: 2,
  triage: 'standard',
  threads: 'evidenced',
  onRedCi: 'fix',
  rerunCi: true,
  merge: 'off',
  deleteBranch: true,
  gate: false,
  labels: {
    approved: 'agent-approved',
    rework: 'needs-rework',
    human: 'needs-human',
    queue: 'agent-roadmap',
    fix: 'agent:fix',
  },
  status: false,
  setup: [],
  verify: [],
  protectedPaths: ['.github/**'],
  budget: { usd: 10 },
  wait: {
    poll: 30 * SECOND,
    settle: 3 * MINUTE,
    checks: 2 * MINUTE,
    ci: 2 * HOUR,
    review: 20 * MINUTE,
    approval: 24 * HOUR,
    agent: 20 * MINUTE,
    verify: 30 * MINUTE,
    write: SECOND,
  },
  agent: 'auto',
  sandbox: 'auto',
  passEnv: [],
  allowAuthors: [],
};
