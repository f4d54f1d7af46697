import { clockTime, listed, shortSha } from '../../words.js';
import type { Situation } from '../situation.js';
import { handOver, type Step, wait } from '../step.js';

/** What GitHub shows for an old head says nothing about the new one. */
export function awaitHead({ ledger, snapshot, settings, now }: Situation): Step | null {
  if (ledger.lagSince === null) return null;
  const { head, branchTip } = snapshot.pull;
  const tip = shortSha((branchTip === head ? ledger.lastPush?.to : branchTip) ?? head);
  const deadline = ledger.lagSince + settings.wait.ci;
  return now < deadline
    ? wait(`waiting for GitHub to show ${tip}`, Math.min(deadline, now + settings.wait.poll))
    : handOver([
        `The branch is at ${tip}, but the pull request still shows ${shortSha(head)}. Close and reopen it.`,
      ]);
}

export function awaitAgent({ ledger, now, limit, entries }: Situation): Step | null {
  const { agentLimit } = ledger;
  const hasWork = entries.some(({ stage }) => stage === 'collected' || stage === 'accepted');
  if (!agentLimit || now >= agentLimit.until || limit || !hasWork) return null;
  return wait(
    `waiting until ${clockTime(agentLimit.until)} for the agent's usage limit to end`,
    agentLimit.until,
  );
}

/** Every open question is weighed on each wake, and each has its own deadline. */
export function awaitAnswers({ reviews, ci, head, snapshot, settings, now }: Situation): Step | null {
  const awaited = [
    ...reviews.flatMap((review) => {
      if (review.kind !== 'wait') return [];
      const { reviewer, why, until } = review;
      return { what: why ? `${reviewer.name} (${why})` : reviewer.name, until };
    }),
    ...(ci.until === undefined ? [] : [{ what: `CI (${ci.detail})`, until: ci.until }]),
    ...(snapshot.pull.mergeable === 'unknown'
      ? [{ what: "GitHub's merge test", until: (head.unknownSince ?? now) + settings.wait.checks }]
      : []),
    ...(head.update && head.update.refused === undefined
      ? [{ what: 'the update of the branch', until: head.update.at + settings.wait.checks }]
      : []),
  ].filter(({ until }) => until > now);
  if (awaited.length === 0) return null;
  const summary = `waiting for ${listed(awaited.map(({ what }) => what))} on ${shortSha(head.sha)}`;
  return wait(summary, Math.min(...awaited.map(({ until }) => until)));
}
