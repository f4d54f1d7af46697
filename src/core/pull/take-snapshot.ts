import { findBlockers } from './blockers.js';
import { OWN_STATUS } from './ci/checks.js';
import type { ExpectedCi } from './ci/expected.js';
import { summarize } from './ci/summary.js';
import { blocksMerge, checkTable } from './ci/table.js';
import type { Facts } from './facts.js';
import { readCommands } from './comment-commands.js';
import { recordedFor } from './record/dispositions.js';
import { readRecord } from './record/record.js';
import type { ReviewBot } from './reviewers/review-bot.js';
import type { SetAside } from './findings/set-aside.js';
import type { Finding } from './finding.js';
import { type ChosenBots, readReviewer } from './reviewers/reviewer.js';
import { standingChangeRequests } from './reviewers/opinions.js';
import type { Settings } from '../settings.js';
import type { SnapshotFinding, Snapshot } from './snapshot.js';
import { shorten } from '../words.js';

const MAX_TEXT_LENGTH = 1500;

/**
 * One read of a pull request: GitHub's facts, and the findings that the bots' adapters parsed from them. It holds
 * whole texts, so a run stores only the `Snapshot` that is made from it.
 */
export interface PullReading {
  facts: Facts;
  /** This lists every known or declared bot, chosen or not, because no bot's check run counts as CI. */
  bots: readonly ReviewBot[];
  chosenBots: ChosenBots;
  findings: Finding[];
  setAside: SetAside[];
}

/** Reduces a reading to what the rules need and workflow history can hold. */
export function takeSnapshot(reading: PullReading, settings: Settings, expectedCi: ExpectedCi): Snapshot {
  const { facts, chosenBots, findings } = reading;
  const { body: _body, nodeId: _nodeId, ...pull } = facts.pull;
  const record = readRecord(facts);
  const ours = new Set(record.commits.map(({ sha }) => sha));
  // A review of one of these commits has been answered, since the next commit is togreen's.
  const answered = new Set(
    facts.commits
      .filter((_commit, index) => ours.has(facts.commits[index + 1]?.sha ?? ''))
      .map(({ sha }) => sha),
  );
  const checks = checkTable(reading, settings, expectedCi);
  // The CI verdict deals with checks that are in doubt, since it knows what a person has waived.
  const blocking = checks.filter((row) => blocksMerge(row) && row.doubt === undefined);
  const isRequested = (login: string): boolean => facts.reviewRequests.some((actor) => actor.login === login);
  return {
    readAt: facts.readAt,
    pull,
    truncated: facts.truncated,
    reviewers: chosenBots.required.map((bot) => readReviewer(bot, facts, settings)),
    findings: findings.flatMap((finding) => {
      if (finding.isOpen || finding.isDismissed || recordedFor(record, finding.id))
        return toSnapshotFinding(finding);
      const isOwed = finding.hidden && finding.bot !== null && answered.has(finding.commit ?? '');
      return isOwed ? { ...toSnapshotFinding(finding), isOwed } : [];
    }),
    setAside: reading.setAside,
    objectors: standingChangeRequests(facts)
      .filter(({ author }) => !isRequested(author.login))
      .map(({ author, id }) => ({ login: author.login, reviewId: id })),
    ci: { ...summarize(checks), isUnreadable: facts.unreadable.length > 0, outlook: expectedCi.outlook },
    ownStatus: facts.statuses.find(({ context }) => context === OWN_STATUS)?.state ?? null,
    blockers: findBlockers(facts, blocking, settings.labels),
    ...(facts.rules.linearHistory && !facts.rules.mergeQueue && { forbidsMergeCommits: true }),
    commands: readCommands(facts, record.said),
    record,
  };
}

function toSnapshotFinding(finding: Finding): SnapshotFinding {
  const { body, replies, origin: _origin, suggestion: _suggestion, ...snapshotFinding } = finding;
  const heard = replies.at(-1)?.id;
  const said = replies.slice(-3).map((reply) => `${reply.author}: ${shorten(reply.body, MAX_TEXT_LENGTH)}`);
  return {
    ...snapshotFinding,
    ...(finding.hidden && finding.isOpen ? { text: shorten(body, MAX_TEXT_LENGTH) } : {}),
    ...(heard === undefined ? {} : { guidance: { heard, text: said.join('\n\n') } }),
  };
}
