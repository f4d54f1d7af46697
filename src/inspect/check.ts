import type { Finding } from '../core/finding.js';
import { readRecord } from '../core/record/record.js';
import { readReviewer, type ReviewerState, stateOf, unsettledFindings } from '../core/review/gate.js';
import type { BotId, Settings } from '../core/settings.js';
import type { Reading } from '../core/take-snapshot.js';

export interface ReviewerVerdict {
  bot: BotId;
  name: string;
  state: ReviewerState;
  /** What the state rests on, the deciding fact first. */
  evidence: string[];
}

export type OpenFinding = Pick<
  Finding,
  'id' | 'bot' | 'author' | 'path' | 'line' | 'body' | 'hidden' | 'title' | 'url' | 'severity' | 'warning'
>;

export interface CheckResult<Item = OpenFinding> {
  head: string;
  verdict: 'clean' | 'findings' | 'none';
  reviewers: ReviewerVerdict[];
  findings: Item[];
  /** What `reviewers: auto` found, and what keeps it from a verdict. */
  notes: string[];
}

export function unsettledIn({ facts, findings }: Reading): Finding[] {
  return unsettledFindings(findings, readRecord(facts));
}

/** The reviewers' verdict at the head, less the findings that are settled. */
export function checkOf(reading: Reading, settings: Settings): CheckResult {
  const { facts, panel } = reading;
  const { head } = facts.pull;
  const unsettled = unsettledIn(reading);
  const read = (bots: Reading['bots']): ReviewerVerdict[] =>
    bots.map((bot) => {
      const reviewer = readReviewer(bot, facts, settings);
      const { name, progress } = reviewer;
      return { bot: bot.id, name, state: stateOf(reviewer, unsettled, head), evidence: progress.evidence };
    });
  const hasLanded = ({ state }: ReviewerVerdict): boolean => state === 'clean' || state === 'findings';
  const reviewers = [...read(panel.required), ...read(panel.optional).filter(hasLanded)];

  const doubts = [
    settings.reviewers === 'auto' &&
      panel.required.length === 0 &&
      'No review bot is active in this repository. Name one with --reviewers, or pass --reviewers none.',
    facts.truncated.length > 0 && `Too long to read to the end: ${facts.truncated.join(', ')}.`,
    facts.pull.branchTip !== null &&
      facts.pull.branchTip !== head &&
      'The branch has moved on, and GitHub does not show its new head yet.',
  ].filter((doubt) => doubt !== false);
  const found = panel.required.map(({ name }) => name).join(', ');
  return {
    head,
    verdict:
      doubts.length > 0 || !reviewers.every(hasLanded) ? 'none' : unsettled.length > 0 ? 'findings' : 'clean',
    reviewers,
    findings: unsettled.map(
      ({ id, bot, author, path, line, body, hidden, title, url, severity, warning }) => ({
        ...{ id, bot, author, path, line, body, hidden, title, url, severity, warning },
      }),
    ),
    notes: [
      ...(settings.reviewers === 'auto' && found ? [`Active in this repository: ${found}.`] : []),
      ...doubts,
    ],
  };
}
