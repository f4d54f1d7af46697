import { randomBytes } from 'node:crypto';
import { type Context, readAfresh } from '../activities/context.js';
import { postVerdict, review as readAtGate } from '../activities/gate.js';
import { Memory } from '../activities/memory.js';
import { Checkout } from '../activities/checkout.js';
import { isCiGreen, judgeCi } from '../core/pull/ci/verdict.js';
import { TogreenError } from '../core/errors.js';
import {
  FORK_REASON,
  type GateIssue,
  type GateVerdict,
  labelChange,
  reworkObstacle,
  type Ruling,
  rulingOn,
  verdictKey,
} from '../core/pull/gate/verdict.js';
import { nameOf } from '../core/pull-ref.js';
import { verdictIn } from '../core/pull/record/read-marker.js';
import { capOf } from '../core/run/ledger.js';
import { type PullReading, takeSnapshot } from '../core/pull/take-snapshot.js';
import { againIfDamaged } from '../git/damage.js';
import { changeLabels } from '../github/labels.js';
import { isInsider } from '../github/write-access.js';
import { readSettings } from '../queries/settings.js';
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
    onProgress: session.clientOptions.onProgress,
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

function verdictsIn({ facts }: PullReading): Reviewed[] {
  return facts.reviews
    .flatMap((posted) => verdictIn(posted, facts) ?? [])
    .map(({ sha, verdict, reason, issues }) => ({ head: sha, verdict, reason: reason ?? null, issues }));
}

async function reviewAnew(context: Context, reading: PullReading): Promise<Reviewed> {
  const { settings } = context;
  const expectedCi = await context.memory.expectedCi.read(context.pull, reading);
  const { pull, ci, record, readAt } = takeSnapshot(reading, settings, expectedCi);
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
    const ruling: Ruling | { limit: string } =
      outsider === null
        ? await askAgent(
            context,
            pull.head,
            reworkObstacle(record.verdicts, record.rounds >= capOf(record, settings)),
          )
        : { verdict: 'human', reason: outsider, issues: [] };
    if ('limit' in ruling) return none(ruling.limit);
    const { issues, ...said } = ruling;
    const key = verdictKey(pull.head, record.verdicts);
    const posted = await postVerdict(context, { verdict: { key, sha: pull.head, ...said }, issues });
    const { verdict, reason = null } = posted.verdict;
    return { head: pull.head, verdict, reason, issues: posted.issues };
  } finally {
    await (await Checkout.open(context)).worktree.remove();
  }
}

/** As in a run, an agent that fails gets one more attempt. */
async function askAgent(
  context: Context,
  head: string,
  obstacle: string | null,
): Promise<Ruling | { limit: string }> {
  const given = { head, budgetLeftUsd: context.settings.budget.usd, earlierVerdicts: 0 };
  const first = await againIfDamaged(() => readAtGate(context, given));
  const last = first.kind === 'failed' ? await readAtGate(context, given) : first;
  if (last.kind === 'limited') return { limit: last.reason };
  return rulingOn(last.kind === 'done' ? { issues: last.issues } : { failure: last.reason }, obstacle);
}

/** Anyone who can read a repository can open a pull request between two of its branches, and write its description. */
async function outsiderReason(
  { pull: ctx }: Context,
  { facts: { pull, viewer } }: PullReading,
): Promise<string | null> {
  if (pull.isFork) return FORK_REASON;
  return (await isInsider(ctx, pull.author, viewer))
    ? null
    : 'Its author has no write access, so a person reviews it.';
}
