import { PassingError } from '../core/errors.js';
import type { Given, Pushed } from '../core/run/actions.js';
import type { Slice } from '../core/run/ledger.js';
import { commit } from '../workspace/commit.js';
import { unpackPatch } from '../workspace/packed-patch.js';
import { applyPatch, treeOf } from '../workspace/trees.js';
import { type Context, recentReading } from './context.js';
import { failureSentence, Workshop } from './workshop.js';

/**
 * Replays the slices on the head and pushes them as one. If the answer is lost, a second call finds the
 * branch moved, and the next read knows the commits by their trailers.
 */
export async function push(context: Context, { head, branch, commits }: Given<'push'>): Promise<Pushed> {
  const workshop = await Workshop.open(context);
  const { clone } = workshop;
  await clone.fetch(head);

  const planned = [];
  const verified: Record<string, string> = {};
  let below = await treeOf(clone.git, head);
  for (const { slice, message } of commits) {
    const tree = await replay(workshop, head, below, slice);
    const isEmpty = tree === below && slice.merges === undefined;
    if (tree === null || isEmpty) return { kind: 'stale', key: slice.key, isEmpty };
    if (tree !== slice.tree && context.settings.verify.length > 0) {
      const failure = await workshop.verify(head, tree);
      if (failure) {
        const reason = `The fix no longer passes verify and was dropped. ${failureSentence(failure)}`;
        return { kind: 'broken', key: slice.key, reason };
      }
      verified[slice.key] = tree;
    }
    planned.push({ slice, message, tree });
    below = tree;
  }
  if (Object.keys(verified).length > 0) return { kind: 'verified', trees: verified };

  const author = workshop.authorFor((await recentReading(context, head)).facts);
  const made = [];
  let tip = head;
  for (const { slice, message, tree } of planned) {
    tip = await commit(clone.git, author, { tree, message, parents: [tip, slice.merges ?? []].flat() });
    made.push({ key: slice.key, sha: tip });
  }
  if (await clone.push(branch, head, tip)) return { kind: 'pushed', commits: made, at: Date.now() };
  throw new PassingError('The branch moved before the push.');
}

/** Null when the slice does not apply any more. */
async function replay(
  { clone, worktree }: Workshop,
  head: string,
  below: string,
  slice: Slice,
): Promise<string | null> {
  const patch = unpackPatch(slice.patch);
  if (slice.merges === undefined) return applyPatch(clone.git, below, patch);
  await clone.fetch(slice.merges);
  const merged = await worktree.merge(head, slice.merges);
  const tree = await applyPatch(clone.git, merged.tree, patch);
  return tree === slice.tree ? tree : null;
}
