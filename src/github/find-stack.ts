import { TogreenError } from '../core/errors.js';
import { nameOf } from '../core/pull-ref.js';
import { listed } from '../core/words.js';
import type { PullContext } from './client.js';
import { type PullSummary, pullsAtBranch, pullsByNumber } from './pull-summaries.js';
import { whyLongLived } from './long-lived-branch.js';
import { readNativeStack } from './native-stack.js';

/** A chain of pull requests in which each targets the branch of the one below. */
export interface FoundStack {
  /** The open pull requests of the stack, lowest first. */
  pulls: [PullSummary, ...PullSummary[]];
  /** GitHub itself manages these pull requests as a stack. */
  isNative: boolean;
}

const MOST_MEMBERS = 50;

/** Finds the stack from any of its members, and throws if it is not a straight line of open pull requests. */
export async function findStack(ctx: PullContext, defaultBranch: string): Promise<FoundStack> {
  const [start] = await pullsByNumber(ctx, [ctx.ref.number]);
  if (start?.state !== 'open')
    throw new TogreenError(`${nameOf(ctx.ref)} is not open. Name an open pull request of the stack.`);
  const pulls: FoundStack['pulls'] = [start];
  const checked = (pull: PullSummary): PullSummary => {
    if (pulls.some(({ number }) => number === pull.number)) {
      throw new TogreenError(
        `${names(pulls)} target each other in a cycle, so none can land first. Retarget the lowest to ${defaultBranch}.`,
      );
    }
    if (pulls.length < MOST_MEMBERS) return pull;
    throw new TogreenError(`The stack has more than ${MOST_MEMBERS} pull requests. Split it.`);
  };

  while (pulls[0].base !== defaultBranch) {
    const parent = await parentOf(ctx, pulls[0]);
    if (!parent) break;
    pulls.unshift(checked(parent));
  }
  // The walk starts at the bottom, so that a stack that branches is noticed whichever pull request was named.
  for (const pull of pulls) {
    const child = pull.isFork || pull.branch === defaultBranch ? null : await childOf(ctx, pull);
    if (child && pull === pulls.at(-1)) pulls.push(checked(child));
  }
  const natives = await Promise.all(
    pulls.map(({ number }) => readNativeStack({ ...ctx, ref: { ...ctx.ref, number } })),
  );
  return { pulls, isNative: natives.some(Boolean) };
}

async function parentOf(ctx: PullContext, pull: PullSummary): Promise<PullSummary | null> {
  const candidates = await pullsAtBranch(ctx, 'head', pull.base, ['OPEN', 'CLOSED', 'MERGED']);
  const open = candidates.filter(({ state }) => state === 'open');
  // A pull request from a long-lived branch, such as a release from `develop`, is not part of a stack on that branch.
  const latest = open[0] ?? candidates[0];
  if (latest && (await isLongLived(ctx, latest))) return null;
  if (open.length > 1)
    throw new TogreenError(
      `${names(open)} all come from ${pull.base}, so the stack is ambiguous. Close all but one.`,
    );
  if (open[0]) return open[0];
  // A branch that got new commits after its pull request ended is long-lived too.
  const ended = candidates.find(({ head, branchTip }) => head === branchTip);
  if (ended) throw brokenStackError(ended, pull);
  return null;
}

async function childOf(ctx: PullContext, pull: PullSummary): Promise<PullSummary | null> {
  const open = await pullsAtBranch(ctx, 'base', pull.branch, ['OPEN']);
  if (open.length > 0 && (await isLongLived(ctx, pull))) return null;
  if (open.length > 1) {
    throw new TogreenError(
      `The stack branches: ${names(open)} target the branch of #${pull.number}. Put them in one line, or drive each by itself.`,
    );
  }
  if (open[0]) return open[0];
  for (const closed of await pullsAtBranch(ctx, 'base', pull.branch, ['CLOSED'])) {
    const [above] = await pullsAtBranch(ctx, 'base', closed.branch, ['OPEN']);
    if (above) throw brokenStackError(closed, above);
  }
  return null;
}

/** A native stack is declared on GitHub, so it counts whatever its branches look like. */
async function isLongLived(ctx: PullContext, pull: PullSummary): Promise<boolean> {
  if ((await whyLongLived(ctx, pull)) === null) return false;
  return !(await readNativeStack({ ...ctx, ref: { ...ctx.ref, number: pull.number } }));
}

function brokenStackError({ number, state, base }: PullSummary, above: PullSummary): TogreenError {
  const next = state === 'closed' ? `Reopen #${number}, or retarget` : 'Retarget';
  return new TogreenError(
    `#${number} is ${state}, and #${above.number} is still stacked on it. ${next} #${above.number} to ${base}.`,
  );
}

function names(pulls: PullSummary[]): string {
  return listed(
    pulls
      .map(({ number }) => number)
      .sort((one, other) => one - other)
      .map((number) => `#${number}`),
  );
}
