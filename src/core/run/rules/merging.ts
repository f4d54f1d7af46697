import { PASSING_BLOCKERS } from '../../blocker-kinds.js';
import { shortSha } from '../../words.js';
import type { Situation } from '../situation.js';
import { act, handOver, type Step, wait } from '../step.js';

const LONGEST_STALE_BLOCK = 30_000;
const AGAIN = 'Run `togreen resume` to have it merged anyway.';

/** A queued branch takes no pushes. */
export function awaitMergeQueue({ snapshot: { pull }, settings }: Situation): Step | null {
  return pull.queueState !== null && settings.merge !== 'off' ? wait('waiting for the merge queue') : null;
}

/** For a pull request that is green, freshly read. */
export function merge(situation: Situation): Step | null {
  const { snapshot, settings, head, now } = situation;
  if (settings.merge === 'off') return null;
  const blockers = snapshot.blockers.filter(({ isBinding }) => isBinding);
  const settledAt = (head.blockedSince ?? -Infinity) + Math.min(settings.wait.checks, LONGEST_STALE_BLOCK);
  if (now < settledAt && blockers.length > 0) return wait('green, and waiting to be mergeable', settledAt);
  const needs = [
    ...refusals(situation),
    ...blockers
      .filter(({ kind }) => !PASSING_BLOCKERS.includes(kind))
      .map(({ detail, next }) => `${detail} ${next}`),
  ];
  if (needs.length > 0) return { ...handOver(needs), summary: 'green, and waiting to be mergeable' };
  if (blockers.length > 0) {
    const deadline = head.ci.since + settings.wait.ci;
    return now < deadline
      ? wait('green, and waiting to be mergeable', deadline)
      : handOver(blockers.map(({ detail }) => detail));
  }
  const again = (head.merge?.at ?? -Infinity) + settings.wait.poll;
  if (now < again) return wait('waiting for GitHub to merge', again);
  return act('merge', `merging ${shortSha(head.sha)}`, { sha: head.sha, method: settings.merge });
}

function refusals({ snapshot: { pull }, ledger, head, settings }: Situation): string[] {
  const holding = [settings.labels.rework, settings.labels.human].map((label) => label.toLowerCase());
  const { dequeued } = pull;
  const wasEjected = dequeued !== null && dequeued.at >= pull.pushedAt && dequeued.at > head.dequeueSeen;
  return [
    pull.isFork && 'It comes from a fork, which togreen does not merge.',
    pull.base !== ledger.base && `Its base changed from ${ledger.base ?? ''} to ${pull.base}. ${AGAIN}`,
    ...pull.labels.map((label) => holding.includes(label.toLowerCase()) && `It has the label ${label}.`),
    wasEjected &&
      `It was taken out of the merge queue (${dequeued.reason}). Run \`togreen resume\` to queue it again.`,
    head.merge?.refused !== undefined &&
      `GitHub refused the merge: ${head.merge.refused} Run \`togreen resume\` to try again.`,
  ].filter((refusal) => refusal !== false);
}
