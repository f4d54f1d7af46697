import { PassingError, TogreenError } from '../../core/errors.js';
import type { TakenUp, Uptake } from '../../core/queues/group.js';
import { quotePlain } from '../../core/texts/quote.js';
import { retarget } from '../../github/branches.js';
import { pullsByNumber } from '../../github/members.js';
import { asTrueMerge, contains } from '../../workspace/ancestry.js';
import { commit } from '../../workspace/commit.js';
import { treeOf } from '../../workspace/trees.js';
import { Worktree } from '../../workspace/worktree.js';
import { type Context, recentReading } from '../context.js';
import { Workshop } from '../workshop.js';

/**
 * Brings what is below a pull request into its branch, by a merge commit and with no agent. A real conflict is
 * left to its run. If the answer is lost, a second call finds the commit in the branch.
 */
export async function takeUp(context: Context, uptake: Uptake): Promise<TakenUp> {
  const { number, branch, head, base, landed, isNative } = uptake;
  const [pull] = await pullsByNumber(context.pull, [number]);
  if (pull?.state !== 'open' || pull.branchTip !== head) throw moved(branch);
  const workshop = await Workshop.open(context);
  const { clone } = workshop;
  for (const sha of [head, uptake.commit]) await clone.fetch(sha);
  const isIn = await contains(clone.git, head, uptake.commit);
  if (isNative) return { kind: isIn && pull.base === base ? 'needless' : 'awaited' };

  const obstacle = landed && pull.base !== base && (await retarget(context.pull, number, base));
  if (obstacle) throw new TogreenError(`${obstacle}. Retarget it to ${base} by hand.`);
  if (isIn) return { kind: 'needless' };

  const tree = await mergedTree(workshop, uptake);
  if (tree === null) return { kind: 'conflict' };
  // A new base starts no CI, so after a landing even a merge that changes nothing is pushed.
  if (!landed && tree === (await treeOf(clone.git, head))) return { kind: 'needless' };
  const author = workshop.authorFor((await recentReading(context, head)).facts);
  const message = `${quotePlain(`chore: merge ${base} into the branch`, 120)}\n`;
  const tip = await commit(clone.git, author, { tree, message, parents: [head, uptake.commit] });
  if (await clone.push(branch, head, tip)) return { kind: 'pushed', head: tip };
  throw moved(branch);
}

/** In a worktree of its own, since an agent may be at work in the run's. Null for a conflict. */
async function mergedTree({ clone, worktree: ofRun }: Workshop, uptake: Uptake): Promise<string | null> {
  const { number, head, landed } = uptake;
  if (landed) await clone.fetch(landed.head);
  const other = landed ? await asTrueMerge(clone.git, uptake.commit, landed.head) : uptake.commit;
  const worktree = new Worktree(clone.git, `${ofRun.path}-stack`, `${number}-stack`);
  try {
    const { tree, conflicts } = await worktree.merge(head, other);
    return conflicts.length === 0 ? tree : null;
  } finally {
    await worktree.remove();
  }
}

function moved(branch: string): PassingError {
  return new PassingError(`${branch} moved while the stack was being brought up to date.`);
}
