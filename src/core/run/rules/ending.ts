import { keyOf } from '../../hash.js';
import { withMarker } from '../../record/marker.js';
import type { Settings } from '../../settings.js';
import type { Snapshot } from '../../snapshot.js';
import { readinessReport, stopSentence } from '../../texts/readiness.js';
import { sweepText } from '../../texts/sweep.js';
import { shortSha } from '../../words.js';
import { concernsOf } from '../concerns.js';
import { budgetLeft, capOf, type Ledger } from '../ledger.js';
import { greenKey } from '../left-branch.js';
import { isGreen, isStoppedByLimit, type Situation } from '../situation.js';
import { act, handOver, type Step } from '../step.js';
import { merge } from './merging.js';

export function endOutside({ pull }: Snapshot, ledger: Ledger, settings: Settings): Step {
  if (pull.state === 'closed')
    return { kind: 'finish', state: 'closed', summary: 'it was closed, so togreen stopped' };
  const { head } = ledger;
  const isOurMerge = head?.sha === pull.head && head.merge !== null && head.merge.refused === undefined;
  if (!isOurMerge)
    return { kind: 'finish', state: 'merged', summary: 'someone else merged it, so togreen stopped' };
  if (
    settings.deleteBranch &&
    pull.branchTip !== null &&
    !ledger.said.includes(keyOf('deleted', pull.branch))
  ) {
    return act('deleteBranch', 'deleting the branch', {
      branch: pull.branch,
      base: pull.base,
      tip: pull.head,
    });
  }
  return { kind: 'finish', state: 'merged', summary: `merged ${shortSha(pull.head)} into ${pull.base}` };
}

export function endGreen(situation: Situation): Step | null {
  const { settings, snapshot, head, ledger } = situation;
  if (!isGreen(situation)) return null;
  if (settings.status && (head.status ?? snapshot.ownStatus) !== 'success') {
    const description = 'CI passes, every reviewer has reviewed this commit, and each finding is settled.';
    return act('setStatus', 'marking the commit as green', { sha: head.sha, state: 'success', description });
  }
  const key = greenKey(head.sha);
  if (!ledger.said.includes(key)) {
    const report = withMarker(readinessReport(situation, 'green'), { kind: 'note', key });
    return act('comment', 'posting the readiness report', report, null);
  }
  if (settings.merge !== 'off') return merge(situation);
  return { kind: 'finish', state: 'green', summary: `green at ${shortSha(head.sha)}` };
}

export function stopAtLimit(situation: Situation): Step | null {
  const { limit, ledger, settings, head } = situation;
  if (limit === null || !isStoppedByLimit(situation)) return null;

  const cap = capOf(ledger, settings);
  const key = keyOf('limit', limit, cap, ledger.rounds);
  if (!ledger.said.includes(key)) {
    const before = `${readinessReport(situation, limit)}\n\n${sweepText(situation)}`;
    const after = `To go on: \`togreen cap ${situation.snapshot.pull.url} ${cap + 1}\``;
    const given = { head: head.sha, budgetLeftUsd: budgetLeft(ledger, settings), before, after, key };
    return act('sweep', 'making the sweep', given);
  }
  const summary = stopSentence(situation, limit);
  const needs = [
    `To go on, raise the cap to ${cap + 1} or more.`,
    ...concernsOf(situation).map(({ text }) => text),
  ];
  return { ...handOver(needs), state: 'capped', summary };
}
