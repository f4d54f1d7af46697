import { placeOf } from '../../finding.js';
import { keyOf } from '../../hash.js';
import { replyTo } from '../../texts/reply.js';
import { roundReport } from '../../texts/round-report.js';
import { counted, listed, unique } from '../../words.js';
import type { Answer } from '../actions.js';
import { isOpen } from '../entries.js';
import { type Entry, roundOf } from '../ledger.js';
import { awaitsCi, heldUntil, isReviewInFlight, owesResolution, type Situation } from '../situation.js';
import { act, type Step } from '../step.js';
import { subjectOf } from './fixing.js';

/** A full read follows each step, and a pause waits for its end. */
const ANSWERS_PER_STEP = 100;
const FINDINGS_PER_REPORT = 60;
/** GitHub's limit on a comment. */
const LONGEST_REPORT = 65_536;

export function repeatReport({ ledger }: Situation): Step | null {
  if (!ledger.round.report) return null;
  const { reported, ...posting } = ledger.round.report;
  return act('comment', `reporting round ${roundOf(ledger)}`, posting, { reported });
}

/** After its own push, a round needs only that the push is on the branch. */
export function closePushedRound(situation: Situation): Step | null {
  return hasPushed(situation) ? nextAnswer(situation) : null;
}

export function answerThreads(situation: Situation): Step | null {
  return isReviewInFlight(situation) ? null : nextAnswer(situation);
}

export function reportPushedRound(situation: Situation): Step | null {
  const { entries, settings, ci } = situation;
  const isResolvingAhead = ci.state === 'pending' && entries.some((entry) => owesResolution(entry, settings));
  return hasPushed(situation) && !isResolvingAhead ? report(situation) : null;
}

export function reportRound(situation: Situation): Step | null {
  const { ledger, entries, limit } = situation;
  const isHeld = heldUntil(situation) !== null && limit === null;
  const hasNews = entries.some(isUnreported) || ledger.round.counts;
  return hasNews && !isHeld ? report(situation) : null;
}

/** People whose every objection has its answer are asked to look again, once for each set of answers. */
export function askPeopleAgain({ entries, snapshot, ledger }: Situation): Step | null {
  const theirs = entries.filter(({ kind, finding }) => kind === 'review' && finding.bot === null);
  const asks = unique(theirs.map(({ finding }) => finding.author)).flatMap((login) => {
    const own = theirs.filter(({ finding }) => finding.author === login);
    const key = keyOf('ask', login, ...own.map(({ finding }) => finding.id));
    const isWaiting = own.some(({ finding, thread }) =>
      finding.threadId === null
        ? snapshot.objectors.some((objector) => objector.login === login)
        : thread !== 'resolved',
    );
    const isDue = isWaiting && !own.some(isOpen) && login !== snapshot.pull.author.login;
    return isDue && !ledger.said.includes(key) ? [{ login, key }] : [];
  });
  if (asks.length === 0) return null;
  const logins = asks.map(({ login }) => login);
  return act('askPeople', `asking ${listed(logins)} to review again`, {
    logins,
    keys: asks.map(({ key }) => key),
  });
}

function hasPushed({ ledger }: Situation): boolean {
  return ledger.round.commits.length > 0 || ledger.round.counts;
}

function nextAnswer(situation: Situation): Step | null {
  const deferral = situation.entries.find(({ stage }) => stage === 'deferring');
  if (deferral) {
    const given = {
      head: situation.head.sha,
      subject: subjectOf(deferral),
      key: keyOf('issue', situation.snapshot.pull.url, deferral.finding.id),
    };
    return act('defer', `filing an issue for ${placeOf(deferral.finding)}`, given);
  }
  const answers = situation.entries
    .flatMap((entry) => answerFor(entry, situation) ?? [])
    .slice(0, ANSWERS_PER_STEP);
  return answers.length > 0
    ? act('answer', `answering ${counted(answers.length, 'thread')}`, { answers })
    : null;
}

function answerFor(entry: Entry, situation: Situation): Answer | null {
  const { finding, outcome, repliedKey } = entry;
  if (finding.threadId === null || !outcome || outcome.disposition === 'resolved_by_reviewer') return null;
  const reply = repliedKey === outcome.key ? null : replyTo(entry, outcome, situation.settings);
  const resolve = owesResolution(entry, situation.settings) && !awaitsCi(entry, situation);
  return reply || resolve ? { id: finding.id, threadId: finding.threadId, reply, resolve } : null;
}

function isUnreported({ outcome, reportedKey }: Entry): boolean {
  return outcome !== undefined && outcome.key !== reportedKey;
}

function report(situation: Situation, most = FINDINGS_PER_REPORT): Step {
  const told = situation.entries.filter(isUnreported).slice(0, most);
  const posting = roundReport(situation, told);
  if (posting.body.length > LONGEST_REPORT && most > 1) return report(situation, Math.ceil(most / 2));
  const reported = Object.fromEntries(told.map(({ finding, outcome }) => [finding.id, outcome?.key ?? '']));
  return act('comment', `reporting round ${roundOf(situation.ledger)}`, posting, { reported });
}
