import type { Disposition, Score, Tier } from '../finding.js';
import type { BotId, Settings } from '../settings.js';
import type { Snapshot } from '../snapshot.js';
import { autoMergeWarning } from '../texts/auto-merge.js';
import { counted, oneLine, shortSha } from '../words.js';
import { entriesOf, isOpen, tierOf } from './entries.js';
import { capOf, type Entry, type Ledger, roundOf, type Slice } from './ledger.js';
import { FINISHED, type RunState } from './step.js';

export interface FindingStatus {
  id: string;
  /** `ci` and `conflict` are listed only while they are open. */
  kind: Entry['kind'];
  bot: BotId | null;
  path: string | null;
  line: number | null;
  title: string;
  url: string;
  hidden: boolean;
  tier: Tier | null;
  score: Score | null;
  disposition: Disposition | null;
  /** The reason for the disposition, or what the fix changes. */
  note: string | null;
  commit: string | null;
  issue: number | null;
  awaitingApproval: boolean;
  /** Names the diff that waits. */
  digest: string | null;
}

/** What a run is doing just now. */
export interface Activity {
  state: RunState;
  summary: string;
  /** What it needs from a person. */
  needs: string[];
}

export interface RunStatus extends Activity {
  /** "Round 2/3: waiting for Copilot on 1a2b3c4" */
  headline: string;
  head: string | null;
  /** Rounds that have pushed a fix. */
  round: number;
  maxRounds: number;
  findings: FindingStatus[];
  url: string | null;
  branch: string | null;
  base: string | null;
  /** The bots that each round waits for. */
  reviewers: BotId[];
  /** The last commit that this run pushed. */
  pushed: string | null;
  costUsd: number;
  notes: string[];
}

export function statusOf(
  ledger: Ledger,
  snapshot: Snapshot | null,
  settings: Settings,
  activity: Activity,
): RunStatus {
  const slices = new Map(
    ledger.slices.flatMap((slice) => slice.changes.map(({ id }) => [id, slice] as const)),
  );
  const shown = FINISHED.includes(activity.state) ? activity : (heldActivity(ledger) ?? activity);
  const cap = capOf(ledger, settings);
  const headline = FINISHED.includes(shown.state)
    ? `After ${counted(ledger.rounds, 'round')}: ${shown.summary}`
    : `Round ${Math.min(roundOf(ledger), cap)}/${cap}: ${shown.summary}`;
  return {
    ...shown,
    headline,
    head: snapshot?.pull.head ?? ledger.head?.sha ?? null,
    round: ledger.rounds,
    maxRounds: cap,
    findings: entriesOf(ledger)
      .filter((entry) => entry.kind === 'review' || isOpen(entry))
      .map((entry) => findingStatus(entry, slices.get(entry.finding.id))),
    url: snapshot?.pull.url ?? null,
    branch: snapshot?.pull.branch ?? null,
    base: snapshot?.pull.base ?? null,
    reviewers: snapshot?.reviewers.map(({ bot }) => bot) ?? [],
    pushed: ledger.lastPush?.to ?? null,
    costUsd: ledger.spentUsd,
    notes: [...ledger.notes, ...(snapshot ? autoMergeWarning(snapshot.pull) : [])],
  };
}

function heldActivity({ hold }: Ledger): Activity | null {
  if (hold === null) return null;
  if (hold.by === 'person')
    return { state: 'paused', summary: 'paused', needs: ['`togreen resume` goes on.'] };
  const needs = [
    hold.cause.includes('togreen resume') ? hold.cause : `${hold.cause} Then run \`togreen resume\`.`,
  ];
  return { state: 'needs_human', summary: 'parked after an error', needs };
}

/** Where a finding stands, in two or three words. */
export function standingOfFinding({
  disposition,
  commit,
  issue,
  awaitingApproval,
  tier,
}: FindingStatus): string {
  if (awaitingApproval) return 'awaits approval';
  if (disposition === 'fixed' && commit !== null) return `fixed in ${shortSha(commit)}`;
  if (disposition === 'deferred' && issue !== null) return `filed as #${issue}`;
  return disposition?.replaceAll('_', ' ') ?? (tier === null ? 'to assess' : 'in hand');
}

function findingStatus(entry: Entry, slice: Slice | undefined): FindingStatus {
  const { kind, finding, outcome, score } = entry;
  const { id, bot, path, line, title, url, hidden } = finding;
  const note = outcome?.note ?? slice?.changes.find((change) => change.id === id)?.summary;
  const awaitingApproval = slice?.approval === 'awaited';
  return {
    ...{ id, kind, bot, path, line, title, url, hidden },
    tier: tierOf(entry),
    score: score ?? null,
    disposition: outcome?.disposition ?? null,
    note: note === undefined ? null : oneLine(note, 300),
    commit: outcome?.commit ?? null,
    issue: outcome?.issue ?? null,
    awaitingApproval,
    digest: awaitingApproval ? slice.digest : null,
  };
}
