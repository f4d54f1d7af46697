import { PassingError, TogreenError } from '../../core/errors.js';
import type { BaseUpdateResult, BaseUpdate } from '../../core/queues/group.js';
import { mergeSubject } from '../../core/run/texts/commit.js';
import { retarget } from '../../github/branches.js';
import { readNativeStack } from '../../github/native-stack.js';
import { pullsByNumber } from '../../github/pull-summaries.js';
import { asTrueMerge, contains } from '../../git/ancestry.js';
import { commit } from '../../git/commit.js';
import { treeOf } from '../../git/trees.js';
import { Worktree } from '../../git/worktree.js';
import { type Context, recentReading } from '../context.js';
import { Checkout } from '../checkout.js';

/**
 * Merges new commits from the pull request below into a stacked pull request's branch, without an agent. A real
 * conflict is left to the run. It is safe to repeat, since a second call finds the commits in the branch.
 */
export async function updateFromBase(context: Context, baseUpdate: BaseUpdate): Promise<BaseUpdateResult> {
  const { number, branch, head, base, landed, isNative } = baseUpdate;
  const [pull] = await pullsByNumber(context.pull, [number]);
  if (pull?.state !== 'open' || pull.branchTip !== head) throw moved(branch);
  const checkout = await Checkout.open(context);
  const { clone } = checkout;
  for (const sha of [head, baseUpdate.commit]) await clone.fetch(sha);
  const isIn = await contains(clone.git, head, baseUpdate.commit);
  // The pull requests may have been made a native stack since the start.
  if (isNative || (await readNativeStack(context.pull)))
    return { kind: isIn && pull.base === base ? 'needless' : 'awaited' };

  const obstacle = landed && pull.base !== base && (await retarget(context.pull, number, base));
  if (obstacle) throw new TogreenError(`${obstacle}. Retarget it to ${base} by hand.`);
  if (isIn) return { kind: 'needless' };

  const tree = await mergedTree(checkout, baseUpdate);
  if (tree === null) return { kind: 'conflict' };
  // Retargeting starts no CI, so once the pull request below has merged, even an empty merge commit is pushed.
  if (!landed && tree === (await treeOf(clone.git, head))) return { kind: 'needless' };
  const author = checkout.authorFor((await recentReading(context, head)).facts);
  const message = `${mergeSubject(base)}\n`;
  const tip = await commit(clone.git, author, { tree, message, parents: [head, baseUpdate.commit] });
  if (await clone.push(branch, head, tip)) return { kind: 'pushed', head: tip };
  throw moved(branch);
}

/**
 * Returns the merged tree, or null for a conflict. It uses a separate worktree, since an agent may be working in the
 * run's.
 */
async function mergedTree(
  { clone, worktree: ofRun }: Checkout,
  baseUpdate: BaseUpdate,
): Promise<string | null> {
  const { number, head, landed } = baseUpdate;
  if (landed) await clone.fetch(landed.head);
  const other = landed ? await asTrueMerge(clone.git, baseUpdate.commit, landed.head) : baseUpdate.commit;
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
