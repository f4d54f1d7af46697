import { keyOf } from '../hash.js';
import {
  absorbAssessments,
  absorbAudit,
  absorbDeferral,
  absorbFix,
  absorbPush,
  type Moment,
  spend,
} from './absorb-work.js';
import type { Given, Result } from './actions.js';
import { syncFollowers } from './duplicates.js';
import { addNote, addRemark, emptyRound } from './ledger.js';
import type { Act, StepName } from './step.js';

type Absorb<Name extends StepName> = (
  moment: Moment,
  given: Given<Name>,
  result: Result<Name>,
  memo: Act<Name>['memo'],
) => void;

/** What each action's result changes in the ledger. */
const ABSORB: { [Name in StepName]: Absorb<Name> } = {
  audit: absorbAudit,
  assess: absorbAssessments,
  fix: absorbFix,
  push: absorbPush,
  defer: absorbDeferral,

  answer({ ledger }, { answers }, { answered }) {
    for (const { id, thread } of answered) {
      const entry = ledger.entries[id];
      if (!entry) continue;
      entry.repliedKey = answers.find((answer) => answer.id === id)?.reply?.key ?? entry.repliedKey;
      entry.thread = thread ?? entry.thread;
    }
  },

  requestReview({ ledger }, { bot }, { at, failure }, { isRetry, answers, after }) {
    if (!ledger.head) return;
    const { asks = 0, retries = 0 } = ledger.head.reviews[bot] ?? {};
    ledger.head.reviews[bot] = {
      since: at,
      asks: asks + 1,
      retries: retries + Number(isRetry),
      answered: answers,
      requestFailed: failure,
    };
    if (after !== undefined) addRemark(ledger, `${after} It was asked again; this is not counted.`);
  },

  comment({ ledger }, { key }, _result, memo) {
    ledger.said.push(key);
    ledger.acknowledgements = ledger.acknowledgements.filter((posting) => posting.key !== key);
    if (!memo) return;
    for (const [id, outcomeKey] of Object.entries(memo.reported)) {
      const entry = ledger.entries[id];
      if (entry) entry.reportedKey = outcomeKey;
    }
    ledger.round = emptyRound();
  },

  showDiff({ ledger }, { key }) {
    ledger.said.push(key);
  },

  review({ ledger, now }, { key }, result) {
    if (ledger.head) ledger.head.reviewedAt = now;
    spend(ledger, result.costUsd);
    if (result.kind === 'done') ledger.said.push(key);
    else ledger.agentLimit = { until: result.retryAt, reason: result.reason };
  },

  label({ ledger, settings }, { remove }, _result, { key }) {
    ledger.said.push(key);
    if (remove.includes(settings.labels.human)) ledger.hasHoldLabel = false;
  },

  diagnose({ ledger }, _given, diagnoses) {
    if (ledger.head) Object.assign(ledger.head.diagnoses, diagnoses);
  },

  rerun({ ledger, now }, { id, attempt }, { refused }) {
    if (!ledger.head) return;
    ledger.head.reruns[id] = { attempt, refused };
    ledger.head.ci.since = now;
    if (refused === undefined) addRemark(ledger, 'CI failed outside the code and was rerun once.');
  },

  updateBranch({ ledger }, _given, update) {
    ledger.branchUpdates += 1;
    if (ledger.head) ledger.head.update = update;
  },

  askPeople({ ledger }, { keys }, { refused }) {
    ledger.said.push(...keys);
    if (refused !== undefined) addNote(ledger, `People could not be asked to review again: ${refused}`);
  },

  sweep({ ledger }, { key }, { costUsd }) {
    ledger.said.push(key);
    spend(ledger, costUsd);
  },

  merge({ ledger, now }, _given, result) {
    const refused = result.kind === 'refused' && !result.passing ? result.reason : undefined;
    if (ledger.head) ledger.head.merge = { at: now, refused };
  },

  deleteBranch({ ledger }, { branch }, { reason }) {
    ledger.said.push(keyOf('deleted', branch));
    if (reason !== undefined) addNote(ledger, `The branch was kept: ${reason}`);
  },

  setStatus({ ledger }, { sha, state }) {
    if (ledger.head?.sha === sha) ledger.head.status = state;
  },
};

/** What must be remembered even if the action's answer is lost. */
export function begin({ ledger, settings, now }: Moment, step: Act): void {
  if (step.action === 'label' && step.given.add === settings.labels.human) ledger.hasHoldLabel = true;
  if (step.action === 'setStatus' && ledger.head?.sha === step.given.sha) ledger.head.status = 'unsure';
  if (step.action === 'comment' && step.memo) ledger.round.report = { ...step.given, ...step.memo };
  if (step.action === 'merge' && ledger.head) ledger.head.merge = { at: now };
  if (step.action === 'push') ledger.round.answers = { head: step.given.head, ci: step.memo.ci };
}

export function absorb<Name extends StepName>(moment: Moment, step: Act<Name>, result: Result<Name>): void {
  const { action, given, memo } = step as { action: Name; given: Given<Name>; memo: Act<Name>['memo'] };
  ABSORB[action](moment, given, result, memo);
  syncFollowers(moment.ledger);
}
