import type { Actor, Facts } from '../facts.js';
import { type Finding, isSettled } from '../finding.js';
import { recordedFor } from '../record/dispositions.js';
import type { PullRecord } from '../record/record.js';
import type { Progress, ReviewBot, ReviewRequest } from '../review-bot.js';
import type { BotId, Settings } from '../settings.js';
import { listed } from '../words.js';
import type { Collected } from './collect.js';

export interface Reviewer {
  bot: BotId;
  name: string;
  progress: Progress;
  request: ReviewRequest;
  reviewsUnasked: boolean;
}

export type ReviewerState = Exclude<Progress['state'], 'landed'> | 'clean' | 'findings';

export interface Panel {
  /** Waited for. */
  required: ReviewBot[];
  /** Read when they have spoken. */
  optional: ReviewBot[];
}

const RECENT = 30 * 24 * 60 * 60 * 1000;

/** @param recentActors the bots that spoke lately on the repository's other pull requests */
export function choosePanel(
  bots: readonly ReviewBot[],
  { reviewers, optionalReviewers }: Pick<Settings, 'reviewers' | 'optionalReviewers'>,
  facts: Facts,
  recentActors: Actor[],
): Panel {
  const isRequired = (bot: ReviewBot): boolean =>
    reviewers === 'auto'
      ? !optionalReviewers.includes(bot.id) && isActive(bot, facts, recentActors)
      : reviewers.includes(bot.id);
  const required = bots.filter(isRequired);
  const optional = bots.filter((bot) => optionalReviewers.includes(bot.id) && !required.includes(bot));
  return { required, optional };
}

function isActive(bot: ReviewBot, facts: Facts, recentActors: Actor[]): boolean {
  const speakers = [
    ...facts.reviews.map((review) => review.author),
    ...facts.threads.map((thread) => thread.comments[0].author),
    ...facts.comments
      .filter((comment) => facts.readAt - comment.updatedAt < RECENT)
      .map(({ author }) => author),
    ...(bot.reviewsByReacting ? facts.reactions.map(({ login }) => ({ login, isBot: true })) : []),
  ];
  return (
    [...recentActors, ...facts.reviewRequests, ...speakers].some((actor) => bot.isAuthor(actor)) ||
    facts.checkRuns.some((run) => bot.ownsRun(run, facts)) ||
    facts.statuses.some((status) => bot.ownsStatus(status)) ||
    (bot.id === 'copilot' && facts.rules.copilotReviews !== null) ||
    bot.progress(facts, { settle: 0 }).state !== 'not_started'
  );
}

export function readReviewer(bot: ReviewBot, facts: Facts, settings: Pick<Settings, 'wait'>): Reviewer {
  const progress: Progress =
    facts.truncated.length > 0
      ? { state: 'inconclusive', evidence: [`The list of ${listed(facts.truncated)} is too long to read.`] }
      : bot.progress(facts, settings.wait);
  return {
    bot: bot.id,
    name: bot.name,
    progress,
    request: bot.request(facts),
    reviewsUnasked: bot.reviewsUnasked(facts),
  };
}

/** The findings that the pull request shows no disposition for. */
export function unsettledFindings(findings: Collected[], record: PullRecord): Collected[] {
  return findings.filter(({ id, isOpen, hidden, replies }) => {
    const recorded = recordedFor(record, id);
    if (!isOpen) return recorded?.undone === true || (hidden && recorded?.disposition === 'left_open');
    if (recorded?.disposition === 'resolved_by_reviewer') return true;
    return !isSettled(recorded?.disposition) || replies.at(-1)?.id !== recorded?.heard;
  });
}

export function stateOf({ bot, progress }: Reviewer, unsettled: Finding[], head: string): ReviewerState {
  if (progress.state !== 'landed') return progress.state;
  return unsettled.some((finding) => finding.bot === bot && finding.commit === head) ? 'findings' : 'clean';
}
