import { TogreenError } from '../core/errors.js';
import { nameOf } from '../core/pull-ref.js';
import { listed } from '../core/words.js';
import type { PullContext } from './client.js';
import { type Outline, pullsAtBranch, pullsByNumber } from './members.js';
import { readNativeStack } from './stack.js';

export interface FoundStack {
  /** The open members, lowest first. */
  pulls: [Outline, ...Outline[]];
  isNative: boolean;
}

const MOST_MEMBERS = 50;

/** Finds the stack from any of its members, and throws if it is not a straight line of open pull requests. */
export async function findStack(ctx: PullContext, defaultBranch: string): Promise<FoundStack> {
  const [start] = await pullsByNumber(ctx, [ctx.ref.number]);
  if (start?.state !== 'open')
    throw new TogreenError(`${nameOf(ctx.ref)} is not open. Name an open pull request of the stack.`);
  const pulls: FoundStack['pulls'] = [start];
  const admit = (pull: Outline): Outline => {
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
    pulls.unshift(admit(parent));
  }
  // Walked from the bottom, so that a branching is found from every member.
  for (const pull of pulls) {
    const child = pull.isFork || pull.branch === defaultBranch ? null : await childOf(ctx, pull);
    if (child && pull === pulls.at(-1)) pulls.push(admit(child));
  }
  const natives = await Promise.all(
    pulls.map(({ number }) => readNativeStack({ ...ctx, ref: { ...ctx.ref, number } })),
  );
  return { pulls, isNative: natives.some(Boolean) };
}

async function parentOf(ctx: PullContext, pull: Outline): Promise<Outline | null> {
  const candidates = await pullsAtBranch(ctx, 'head', pull.base, ['OPEN', 'CLOSED', 'MERGED']);
  const open = candidates.filter(({ state }) => state === 'open');
  if (open.length > 1)
    throw new TogreenError(
      `${names(open)} all come from ${pull.base}, so the stack is ambiguous. Close all but one.`,
    );
  if (open[0]) return open[0];
  // A branch that has moved on since its pull request ended, as `develop` does, is a trunk of its own.
  const ended = candidates.find(({ head, branchTip }) => head === branchTip);
  if (ended) throw brokenAt(ended, pull);
  return null;
}

async function childOf(ctx: PullContext, pull: Outline): Promise<Outline | null> {
  const open = await pullsAtBranch(ctx, 'base', pull.branch, ['OPEN']);
  if (open.length > 1) {
    throw new TogreenError(
      `The stack branches: ${names(open)} target the branch of #${pull.number}. Put them in one line, or drive each by itself.`,
    );
  }
  if (open[0]) return open[0];
  for (const closed of await pullsAtBranch(ctx, 'base', pull.branch, ['CLOSED'])) {
    const [above] = await pullsAtBranch(ctx, 'base', closed.branch, ['OPEN']);
    if (above) throw brokenAt(closed, above);
  }
  return null;
}

function brokenAt({ number, state, base }: Outline, above: Outline): TogreenError {
  const next = state === 'closed' ? `Reopen #${number}, or retarget` : 'Retarget';
  return new TogreenError(
    `#${number} is ${state}, and #${above.number} is still stacked on it. ${next} #${above.number} to ${base}.`,
  );
}

function names(pulls: Outline[]): string {
  return listed(
    pulls
      .map(({ number }) => number)
      .sort((one, other) => one - other)
      .map((number) => `#${number}`),
  );
}
