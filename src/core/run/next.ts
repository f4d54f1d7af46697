import type { Settings } from '../settings.js';
import type { Snapshot } from '../snapshot.js';
import { listed } from '../words.js';
import { concernsOf } from './concerns.js';
import type { Ledger } from './ledger.js';
import {
  answerThreads,
  askPeopleAgain,
  closePushedRound,
  repeatReport,
  reportPushedRound,
  reportRound,
} from './rules/answering.js';
import { endGreen, endOutside, stopAtLimit } from './rules/ending.js';
import {
  assessFindings,
  assessLeftovers,
  auditFixes,
  fixFindings,
  pushSlices,
  resolveConflict,
} from './rules/fixing.js';
import { labelVerdict, runGate } from './rules/gating.js';
import { heedPeople, showDiffs, standStill } from './rules/inbox.js';
import { awaitMergeQueue } from './rules/merging.js';
import { diagnoseCi, requestReviews, rerunCi, updateBranch } from './rules/prompting.js';
import { publishStatus, sayOnce, withdrawStatus } from './rules/telling.js';
import { awaitAgent, awaitAnswers, awaitHead } from './rules/waiting.js';
import { heldUntil, type Rule, type Situation, situationOf } from './situation.js';
import { handOver, type Step } from './step.js';

/** The first rule that has something to do decides. */
const RULES: Rule[] = [
  publishStatus,
  repeatReport,
  auditFixes,
  assessLeftovers,
  closePushedRound,
  awaitHead,
  awaitMergeQueue,
  sayOnce,
  labelVerdict,

  // Get a verdict on this head from everyone.
  resolveConflict,
  updateBranch,
  requestReviews,
  reportPushedRound,
  diagnoseCi,
  rerunCi,

  // The round.
  assessFindings,
  fixFindings,
  awaitAgent,
  pushSlices,
  answerThreads,
  showDiffs,
  awaitAnswers,
  reportRound,
  askPeopleAgain,

  // Green is tested first, also at the cap.
  runGate,
  endGreen,
  stopAtLimit,
];

const AT_A_LOSS = 'It is not green, and togreen has nothing left to try. `togreen why` lists what blocks it.';

/** What to do next, from a read of GitHub and the ledger that has been reconciled with it. */
export function nextStep(snapshot: Snapshot, ledger: Ledger, settings: Settings): Step {
  if (snapshot.pull.state !== 'open') return endOutside(snapshot, ledger, settings);
  const { head } = ledger;
  const isWhole = snapshot.truncated.length === 0 && head !== null;
  const situation = isWhole ? situationOf(snapshot, ledger, head, settings) : null;
  return (
    heedPeople(ledger) ??
    withdrawStatus(snapshot, ledger, settings, situation) ??
    standStill(ledger) ??
    (situation ? followRules(situation) : giveUpReading(snapshot))
  );
}

function giveUpReading({ truncated }: Snapshot): Step {
  return handOver([
    `The list of ${listed(truncated)} is too long to read, so there is no verdict. Split the pull request.`,
  ]);
}

function followRules(situation: Situation): Step {
  for (const rule of RULES) {
    const step = rule(situation);
    if (step) return step;
  }
  const needs = concernsOf(situation).map(({ text }) => text);
  return handOver(needs.length > 0 ? needs : [AT_A_LOSS], heldUntil(situation));
}
