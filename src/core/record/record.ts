import { type Facts, numberOf } from '../facts.js';
import type { GateVerdict } from '../gate/verdict.js';
import { verdictIn } from '../review/trust.js';
import { oneLine, unique } from '../words.js';
import { summariesIn } from './commit-body.js';
import type { CapOverride, Recorded, Reported } from './marker.js';
import { markerOf } from './read-marker.js';
import { type Trailer, trailerIn } from './trailer.js';

export interface OwnCommit extends Trailer {
  sha: string;
  subject: string;
  /** What changed, for each of its findings that has no reply or report yet. */
  summaries: Record<string, string>;
}

/** What earlier runs left on the pull request: enough to go on from an empty database. */
export interface PullRecord {
  rounds: number;
  reportedRounds: number;
  trivialRounds: number;
  spentUsd: number;
  /** What had been spent when the cap was last raised. */
  consentedUsd: number;
  overrides: CapOverride[];
  commits: OwnCommit[];
  /** Every commit that a reply or a report names, also one that has left the branch. */
  pushed: string[];
  verdicts: GateVerdict[];
  /** The keys of comments that are there. */
  said: string[];
  /** The last word on each finding, in its thread and in the reports. */
  replied: Record<string, Recorded>;
  reported: Record<string, Reported>;
}

export function readRecord(facts: Facts): PullRecord {
  const record: PullRecord = {
    rounds: 0,
    reportedRounds: 0,
    trivialRounds: 0,
    spentUsd: 0,
    consentedUsd: 0,
    overrides: [],
    commits: [],
    pushed: [],
    verdicts: facts.reviews
      .flatMap((review) => verdictIn(review, facts) ?? [])
      .map(({ key, sha, verdict, reason }) => ({ key, sha, verdict, reason })),
    said: [],
    replied: {},
    reported: {},
  };
  for (const post of [...facts.comments, ...facts.threads.flatMap((thread) => thread.comments)]) {
    const marker = markerOf(post, facts.viewer);
    if (marker === null) continue;
    if (marker.kind === 'reply') {
      record.replied[marker.id] = marker;
      if (marker.commit !== undefined) record.pushed.push(marker.commit);
      continue;
    }
    record.said.push(marker.key);
    if (marker.kind === 'cap') {
      record.overrides.push({ from: marker.from, to: marker.to, round: marker.round });
      record.consentedUsd = record.spentUsd;
    } else if (marker.kind === 'report') {
      record.reportedRounds = Math.max(record.reportedRounds, marker.rounds);
      record.trivialRounds = marker.trivialRounds;
      record.spentUsd += marker.costUsd;
      record.pushed.push(...marker.commits);
      for (const finding of marker.findings) record.reported[finding.id] = finding;
    }
  }
  record.pushed = unique(record.pushed);
  record.commits = ownCommits(facts, record);
  const fixes = Object.values(record.replied).filter(({ disposition }) => disposition === 'fixed');
  record.rounds = [...record.commits, ...fixes].reduce(
    (most, { round }) => Math.max(most, round),
    record.reportedRounds,
  );
  return record;
}

function ownCommits({ commits, pull }: Facts, { replied, reported }: PullRecord): OwnCommit[] {
  return commits.flatMap(({ sha, message, isOurs }) => {
    const trailer = isOurs ? trailerIn(message) : null;
    if (trailer?.pull !== numberOf(pull)) return [];
    const untold = Object.entries(summariesIn(message, trailer)).filter(
      ([id]) => (replied[id] ?? reported[id])?.commit !== sha,
    );
    const subject = oneLine(message.split('\n', 1)[0] ?? '', 100);
    return { ...trailer, sha, subject, summaries: Object.fromEntries(untold) };
  });
}
