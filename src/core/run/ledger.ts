import type { Assessment, Disposition, FindingRef, Score, Tier } from '../finding.js';
import type { GateVerdict } from '../gate/verdict.js';
import type { CapOverride, Posting } from '../record/marker.js';
import type { Progress } from '../review-bot.js';
import type { BotId, Settings } from '../settings.js';

/** All that a run remembers. It is plain JSON, and the whole of it passes through continue-as-new. */
export interface Ledger {
  /** The time of its first read. */
  startedAt: number | null;
  /** Rounds that pushed a fix. */
  rounds: number;
  trivialRounds: number;
  overrides: CapOverride[];
  spentUsd: number;
  /** What had been spent when a person last consented to more. */
  consentedUsd: number;
  entries: Record<string, Entry>;
  /** Prepared and not pushed, in the order in which they were made. */
  slices: Slice[];
  /** The git tree of the head with the slices that need no approval, while it is known. */
  stack: string | null;
  round: OpenRound;
  head: HeadState | null;
  /** Every commit of togreen's, whatever has become of it and of its findings. */
  pushed: string[];
  lastPush: { from: string; to: string; at: number } | null;
  /** Since when GitHub has shown a head that is not the branch's tip. */
  lagSince: number | null;
  /** Files in which a person took back a fix. Any further change to them needs approval. */
  undoneFiles: string[];
  /** Keys of what has been said or asked, so that it happens once. */
  said: string[];
  /** The base that a merge may go into. */
  base: string | null;
  branchUpdates: number;
  hasSeenCi: boolean;
  agentLimit: { until: number; reason: string } | null;
  /** How often a person has resumed it; each time, what was given up is tried anew. */
  resumes: number;
  /** For each action, how it has been failing since it last worked. */
  setbacks: Partial<Record<string, { kind: string; count: number }>>;
  hold: { by: 'person' } | { by: 'error'; cause: string } | null;
  isCancelled: boolean;
  /** Of commands that have been carried out, until they are posted. */
  acknowledgements: Posting[];
  /** The label that asks for a person is togreen's own, so togreen may take it off. */
  hasHoldLabel: boolean;
  /** The key of the last notification. */
  notified: string | null;
  /** The latest things that a person should know, such as a malformed signal. */
  notes: string[];
}

/** What the next report will tell, besides the findings. */
export interface OpenRound {
  commits: { sha: string; subject: string }[];
  counts: boolean;
  costUsd: number;
  /** The head that the round answers, and what CI said of it. */
  answers?: { head: string; ci: string };
  /** Attempts that came to nothing and are not counted, and edits that were left out. */
  remarks: string[];
  /** The report that is being posted. If its answer is lost, this very one is posted again. */
  report?: Posting & { reported: Record<string, string> };
}

/** What holds for one head only. */
export interface HeadState {
  sha: string;
  since: number;
  /** Someone else made this head, or the run is new, so a fix may have been taken back. */
  needsAudit: boolean;
  reviews: Partial<Record<BotId, ReviewWatch>>;
  /** A person resumed the run, so a bot that refused is asked again. */
  isForgiven: boolean;
  ci: { signature: string; since: number };
  diagnoses: Record<string, Diagnosis>;
  reruns: Record<number, { attempt: number; refused?: string }>;
  /** The commit status that was last set, which a read may not show yet. */
  status?: string;
  /** The gate's newest verdict, and the key of one that a person wants made anew. */
  verdict?: GateVerdict;
  voidVerdict?: string;
  /** Since when mergeability has been unknown, and the merge blocked for no visible reason. */
  unknownSince?: number;
  blockedSince?: number;
  /** When the gate last posted a review. */
  reviewedAt?: number;
  update: { at: number; refused?: string } | null;
  merge: { at: number; refused?: string } | null;
  /** Ejections from the merge queue up to this time have been dealt with. */
  dequeueSeen: number;
}

export interface ReviewWatch {
  /** When the present attempt began. */
  since: number;
  /** Requests made, and how many of them followed a failure or a time-out. */
  asks: number;
  retries: number;
  /** The failure that the last request answered. */
  answered?: string;
  requestFailed?: string;
  /** What the last read showed. */
  state?: Progress['state'];
}

export type Diagnosis =
  { kind: 'infrastructure' | 'real' | 'base_too' } | { kind: 'unreadable'; cause: string };

/** A finding on its way to a disposition. Red CI and a conflict take the same way, so people steer them alike. */
export interface Entry {
  kind: 'review' | 'ci' | 'conflict';
  finding: FindingRef;
  stage: 'collected' | 'following' | 'accepted' | 'prepared' | 'deferring' | 'decided';
  /** Rises when a person or a new head overtakes work in flight, whose result is then dropped. */
  revision: number;
  /** Failed attempts of the agent at this stage. */
  failures: number;
  text?: string;
  assessment?: Assessment;
  score?: Score;
  /** The tier that a person gave it, and the one that an earlier run did. */
  chosenTier?: Tier;
  recordedTier?: Tier;
  guidance?: string;
  heard?: string;
  /** The finding that this one repeats, and whose outcome it shares. */
  follows?: string;
  /** It gets a slice of its own. */
  isAlone?: boolean;
  outcome?: Outcome;
  /** The keys of the outcomes last written to its thread and to a report. */
  repliedKey?: string;
  reportedKey?: string;
  thread?: 'resolved' | { refused: string };
}

export interface Verdict {
  disposition: Disposition;
  /** The reason, or what changed. */
  note: string;
  commit?: string;
  /** The `verify` commands that passed on the fix. */
  checkedBy?: string[];
  issue?: number;
  /** The link to an earlier answer. */
  see?: string;
  undone?: boolean;
  /** A new head does not reopen it. */
  isFinal?: boolean;
}

export interface Outcome extends Verdict {
  key: string;
  round: number;
  /** The head that it was decided at. */
  head: string | null;
}

/** One commit to be. It holds its patch, so any worker can push it and the loss of a disk loses nothing. */
export interface Slice {
  key: string;
  kind: Entry['kind'];
  subject: string;
  changes: { id: string; outcome: 'fixed' | 'partial'; summary: string }[];
  /** Gzipped and in base64. */
  patch: string;
  /** Names the patch in an approval. */
  digest: string;
  /** For a merge: the commit of the base. The patch resolves git's own conflict markers. */
  merges?: string;
  /** The tree on which `verify` passed. */
  tree: string;
  approval: 'needless' | 'awaited' | 'given';
  preparedAt: number;
}

const KEPT_NOTES = 10;

export function emptyRound(): OpenRound {
  return { commits: [], counts: false, costUsd: 0, remarks: [] };
}

export function emptyLedger(): Ledger {
  return {
    startedAt: null,
    rounds: 0,
    trivialRounds: 0,
    overrides: [],
    spentUsd: 0,
    consentedUsd: 0,
    entries: {},
    slices: [],
    stack: null,
    round: emptyRound(),
    head: null,
    pushed: [],
    lastPush: null,
    lagSince: null,
    undoneFiles: [],
    said: [],
    base: null,
    branchUpdates: 0,
    hasSeenCi: false,
    agentLimit: null,
    resumes: 0,
    setbacks: {},
    hold: null,
    isCancelled: false,
    acknowledgements: [],
    hasHoldLabel: false,
    notified: null,
    notes: [],
  };
}

export function newHead(sha: string, since: number, needsAudit: boolean): HeadState {
  return {
    sha,
    since,
    needsAudit,
    reviews: {},
    isForgiven: false,
    ci: { signature: '', since },
    diagnoses: {},
    reruns: {},
    update: null,
    merge: null,
    dequeueSeen: 0,
  };
}

export function capOf(ledger: Pick<Ledger, 'overrides'>, settings: Settings): number {
  return Math.max(settings.maxRounds, ...ledger.overrides.map(({ to }) => to));
}

/** The round under way. One that pushes no fix leaves its number to the next. */
export function roundOf(ledger: Ledger): number {
  return ledger.round.counts ? ledger.rounds : ledger.rounds + 1;
}

export function budgetLeft(ledger: Ledger, settings: Settings): number {
  return settings.budget.usd - (ledger.spentUsd - ledger.consentedUsd);
}

export function addNote(ledger: Ledger, note: string): void {
  ledger.notes = [...ledger.notes.filter((earlier) => earlier !== note), note].slice(-KEPT_NOTES);
}

export function addRemark({ round }: Ledger, remark: string): void {
  round.remarks = [...round.remarks.filter((earlier) => earlier !== remark), remark].slice(-KEPT_NOTES);
}
