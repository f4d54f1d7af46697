import { findBlockers } from './blockers.js';
import { type Check, type CheckFacts, OWN_STATUS, readChecks } from './ci/reading.js';
import type { Facts } from './facts.js';
import { readCommands } from './inbox/commands.js';
import { recordedFor } from './record/dispositions.js';
import { readRecord } from './record/record.js';
import type { ReviewBot } from './review-bot.js';
import type { Collected } from './review/collect.js';
import { type Panel, readReviewer } from './review/gate.js';
import { standingChangeRequests } from './review/opinions.js';
import type { Settings } from './settings.js';
import type { CiReading, Sighting, Snapshot } from './snapshot.js';
import { shorten } from './words.js';

const KEPT_TEXT = 1500;

/** Facts, and what the reviewers' adapters made of them. */
export interface Reading {
  facts: Facts;
  /** Every known bot: one that is not waited for is still not CI. */
  bots: readonly ReviewBot[];
  panel: Panel;
  findings: Collected[];
}

/** The checks that the loop waits for and fixes. `of` may be another commit's. */
export function ciChecks({ facts, bots }: Pick<Reading, 'facts' | 'bots'>, of: CheckFacts = facts): Check[] {
  const required = of === facts ? facts.rules.requiredChecks.filter((name) => name !== OWN_STATUS) : [];
  return readChecks(of, required, {
    ownRun: (run) => bots.some((bot) => bot.ownsRun(run, { ...facts, ...of })),
    ownStatus: (status) => status.context === OWN_STATUS || bots.some((bot) => bot.ownsStatus(status)),
  });
}

/** The checks that can hold a merge: CI, and a reviewer's or togreen's own where a rule requires it. */
export function mergeChecks({ facts, bots }: Pick<Reading, 'facts' | 'bots'>): Check[] {
  const required = facts.rules.requiredChecks;
  return readChecks(facts, required, {
    ownRun: (run) => !required.includes(run.name) && bots.some((bot) => bot.ownsRun(run, facts)),
    ownStatus: (status) =>
      !required.includes(status.context) &&
      (status.context === OWN_STATUS || bots.some((bot) => bot.ownsStatus(status))),
  });
}

export function takeSnapshot(reading: Reading, settings: Settings, outlook: CiReading['outlook']): Snapshot {
  const { facts, panel, findings } = reading;
  const { body: _body, nodeId: _nodeId, ...pull } = facts.pull;
  const record = readRecord(facts);
  const ours = new Set(record.commits.map(({ sha }) => sha));
  const answered = new Set(
    facts.commits
      .filter((_commit, index) => ours.has(facts.commits[index + 1]?.sha ?? ''))
      .map(({ sha }) => sha),
  );
  const checks = ciChecks(reading);
  const others = checks.filter(({ state }) => state !== 'passed');
  const isRequested = (login: string): boolean => facts.reviewRequests.some((actor) => actor.login === login);
  return {
    readAt: facts.readAt,
    pull,
    truncated: facts.truncated,
    reviewers: panel.required.map((bot) => readReviewer(bot, facts, settings)),
    findings: findings.flatMap((finding) => {
      if (finding.isOpen || recordedFor(record, finding.id)) return sightingOf(finding);
      const isOwed = finding.hidden && finding.bot !== null && answered.has(finding.commit ?? '');
      return isOwed ? { ...sightingOf(finding), isOwed } : [];
    }),
    objectors: standingChangeRequests(facts)
      .filter(({ author }) => !isRequested(author.login))
      .map(({ author, id }) => ({ login: author.login, reviewId: id })),
    ci: { passed: checks.length - others.length, others, isUnreadable: facts.unreadable.length > 0, outlook },
    ownStatus: facts.statuses.find(({ context }) => context === OWN_STATUS)?.state ?? null,
    blockers: findBlockers(facts, mergeChecks(reading)),
    commands: readCommands(facts, record.said),
    record,
  };
}

function sightingOf(finding: Collected): Sighting {
  const { body, replies, origin: _origin, suggestion: _suggestion, ...sighting } = finding;
  const heard = replies.at(-1)?.id;
  const said = replies.slice(-3).map((reply) => `${reply.author}: ${shorten(reply.body, KEPT_TEXT)}`);
  return {
    ...sighting,
    ...(finding.hidden && finding.isOpen ? { text: shorten(body, KEPT_TEXT) } : {}),
    ...(heard === undefined ? {} : { guidance: { heard, text: said.join('\n\n') } }),
  };
}
