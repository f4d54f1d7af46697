import { randomBytes } from 'node:crypto';
import { type Context, readAfresh } from '../activities/context.js';
import { review as readAndPost } from '../activities/gate.js';
import { Memory } from '../activities/memory.js';
import { outlookOf } from '../activities/outlook.js';
import { Workshop } from '../activities/workshop.js';
import { isCiGreen, judgeCi } from '../core/ci/verdict.js';
import { TogreenError } from '../core/errors.js';
import {
  FROM_A_FORK,
  type GateIssue,
  type GateVerdict,
  labelChange,
  reworkObstacle,
  verdictKey,
} from '../core/gate/verdict.js';
import { nameOf } from '../core/pull-ref.js';
import { verdictIn } from '../core/review/trust.js';
import { capOf } from '../core/run/ledger.js';
import { type Reading, takeSnapshot } from '../core/take-snapshot.js';
import { changeLabels } from '../github/labels.js';
import { isInsider } from '../github/write-access.js';
import { readSettings } from '../inspect/settings.js';
import type { PullName, WithSettings } from './options.js';
import type { Session } from './session.js';

export interface ReviewOptions extends WithSettings {
  /** Review a head that has its verdict already. */
  again?: boolean;
}

export interface Reviewed {
  head: string;
  /** Null when CI is not green, or the agent is at its usage limit. */
  verdict: GateVerdict['verdict'] | null;
  reason: string | null;
  issues: GateIssue[];
}

/** The review gate on its own, in this process. */
export async function review(session: Session, name: PullName, options: ReviewOptions): Promise<Reviewed> {
  const ref = await session.resolve(name);
  const access = await (await session.openReader()).accessTo(ref);
  const pull = { github: access.github, ref };
  const settings = await readSettings(access, pull, options.settings ?? {});
  const context: Context = {
    ...{ ref, settings, access, memory: new Memory(), signal: new AbortController().signal },
    pull: { ...pull, writeGapMs: settings.wait.write },
    // A run, or another review, may be at work on the same pull request.
    worktreeName: `${ref.number}-review-${randomBytes(4).toString('hex')}`,
  };
  const reading = await readAfresh(context);
  const { state, head } = reading.facts.pull;
  if (state !== 'open') throw new TogreenError(`${nameOf(ref)} is ${state}, so there is nothing to review.`);

  const earlier = verdictsIn(reading);
  const atHead = earlier.filter((verdict) => verdict.head === head);
  const own = (options.again ? undefined : atHead.at(-1)) ?? (await reviewAnew(context, reading));

  // Of two reviews at once only the first is posted, and that one counts.
  const after = await readAfresh(context);
  const result = verdictsIn(after).filter((verdict) => verdict.head === head)[atHead.length] ?? own;

  // A verdict that came too late for its commit gets no label.
  const now = after.facts.pull;
  const isHoldOurs = earlier.at(-1)?.verdict === 'human';
  const change = labelChange(
    now.labels,
    now.head === head ? result.verdict : null,
    settings.labels,
    isHoldOurs,
  );
  if (change) await changeLabels(context.pull, change);
  return now.head === head
    ? result
    : { ...result, verdict: null, reason: 'The head moved during the review.' };
}

function verdictsIn({ facts }: Reading): Reviewed[] {
  return facts.reviews
    .flatMap((posted) => verdictIn(posted, facts) ?? [])
    .map(({ sha, verdict, reason, issues }) => ({ head: sha, verdict, reason: reason ?? null, issues }));
}

async function reviewAnew(context: Context, reading: Reading): Promise<Reviewed> {
  const { settings } = context;
  const { pull, ci, record, readAt } = takeSnapshot(reading, settings, await outlookOf(context, reading));
  const none = (reason: string): Reviewed => ({ head: pull.head, verdict: null, reason, issues: [] });
  const circumstances = {
    now: readAt,
    since: pull.pushedAt,
    hasSeenCi: false,
    hasConflict: pull.mergeable === 'conflicting',
    reruns: {},
  };
  // Nobody has watched this list of checks, so there is no quiet moment to wait for.
  const verdict = judgeCi(ci, circumstances, { ...settings.wait, poll: 0 });
  const outsider = await outsiderReason(context, reading);
  if (outsider === null && !isCiGreen(verdict))
    return none(`CI is not green (${verdict.state}: ${verdict.detail}).`);

  try {
    const result = await readAndPost(context, {
      head: pull.head,
      budgetLeftUsd: settings.budget.usd,
      key: verdictKey(pull.head, record.verdicts),
      obstacle: reworkObstacle(record.verdicts, record.rounds >= capOf(record, settings)),
      ruling: outsider === null ? null : { verdict: 'human', reason: outsider },
    });
    if (result.kind !== 'done') return none(result.reason);
    return {
      head: pull.head,
      verdict: result.verdict.verdict,
      reason: result.verdict.reason ?? null,
      issues: result.issues,
    };
  } finally {
    await (await Workshop.open(context)).worktree.remove();
  }
}

/** Anyone who can read a repository can open a pull request between two of its branches, and write its description. */
async function outsiderReason(
  { pull: ctx }: Context,
  { facts: { pull, viewer } }: Reading,
): Promise<string | null> {
  if (pull.isFork) return FROM_A_FORK;
  return (await isInsider(ctx, pull.author, viewer))
    ? null
    : 'Its author has no write access, so a person reviews it.';
}
