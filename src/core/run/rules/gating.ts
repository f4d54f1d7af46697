import { type GateVerdict, labelChange, reworkObstacle, verdictKey } from '../../gate/verdict.js';
import { keyOf } from '../../hash.js';
import { shortSha } from '../../words.js';
import { budgetLeft } from '../ledger.js';
import {
  gateVerdict,
  isOverruledByPerson,
  isReadyForGate,
  isStoppedByLimit,
  type Situation,
} from '../situation.js';
import { act, handOver, type Step, wait } from '../step.js';

const LEAST_PATIENCE = 60_000;
const REVIEW_UNSEEN =
  "The gate's review cannot be found. It may have been edited, or this worker may lack TOGREEN_REVIEWER_TOKEN. " +
  '`togreen resume` has it made again.';

/** The gate reads last, so that it is paid for only on a head that nothing else objects to. */
export function runGate(situation: Situation): Step | null {
  const { settings, snapshot, ledger, head, limit, now } = situation;
  if (!settings.gate || limit === 'budget' || !isReadyForGate(situation)) return null;
  const isOverruled = gateVerdict(situation)?.verdict === 'rework' && isOverruledByPerson(situation);
  if (gateVerdict(situation) && !isOverruled) return null;

  const { verdicts } = snapshot.record;
  const key = verdictKey(head.sha, verdicts, ledger.resumes);
  if (ledger.said.includes(key)) {
    return now < (head.reviewedAt ?? 0) + Math.max(settings.wait.checks, LEAST_PATIENCE)
      ? wait("waiting for GitHub to show the gate's review", now + settings.wait.poll)
      : handOver([REVIEW_UNSEEN]);
  }
  if (ledger.agentLimit && now < ledger.agentLimit.until) {
    return wait("waiting for the agent's usage limit to end", ledger.agentLimit.until);
  }
  return act('review', `reviewing ${shortSha(head.sha)} at the gate`, {
    head: head.sha,
    budgetLeftUsd: budgetLeft(ledger, settings),
    key,
    obstacle: reworkObstacle(verdicts, limit !== null),
    ruling: isOverruled
      ? { verdict: 'approved', reason: 'A person has settled each issue of the last review.' }
      : null,
  });
}

/** A label only shows the verdict. It is set once for each, so that a person who changes it is not fought. */
export function labelVerdict(situation: Situation): Step | null {
  const { settings, snapshot, ledger, head } = situation;
  if (!settings.gate) return null;
  const wanted = wantedLabel(situation);
  const key = keyOf('label', head.sha, wanted, gateVerdict(situation)?.key);
  const change = labelChange(snapshot.pull.labels, wanted, settings.labels, ledger.hasHoldLabel);
  if (!change || ledger.said.includes(key)) return null;
  return act('label', change.add ? `labelling it ${change.add}` : 'taking the approval away', change, {
    key,
  });
}

function wantedLabel(situation: Situation): GateVerdict['verdict'] | null {
  const verdict = gateVerdict(situation)?.verdict ?? null;
  if (verdict === 'approved') return verdict;
  const isDeadlocked = verdict === 'rework' && isReadyForGate(situation) && !isOverruledByPerson(situation);
  return isDeadlocked || isStoppedByLimit(situation) ? 'human' : verdict;
}
