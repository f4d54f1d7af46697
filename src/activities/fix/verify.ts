import type { Given, Result } from '../../core/run/actions.js';
import { Checkout } from '../checkout.js';
import type { Context } from '../context.js';
import { reapply, reapplyAll, startingTree } from './reapply.js';

/** Runs `verify` on a fix that an agent has just made. The fix comes as a patch, so any worker can do this. */
export async function verify(
  context: Context,
  { head, onto, slice }: Given<'verify'>,
): Promise<Result<'verify'>> {
  const checkout = await Checkout.open(context);
  await checkout.clone.fetch(head);
  const below = await startingTree(checkout, head, onto);
  if (below === null) return { kind: 'stack_lost' };
  const tree = await reapply(checkout, head, below, slice);
  if (tree === null) return { kind: 'stale' };

  const failure = await checkout.verify(head, tree);
  if (!failure) return { kind: 'passed', tree };
  // Red CI and a conflict are expected to fail without their fix.
  const before = slice.kind === 'review' ? await checkout.verify(head, below) : null;
  return { kind: 'failed', failure: before ?? failure, failsWithoutFix: before !== null };
}

export async function reverify(
  context: Context,
  { head, slices }: Given<'reverify'>,
): Promise<Result<'reverify'>> {
  const checkout = await Checkout.open(context);
  await checkout.clone.fetch(head);
  const trees = await reapplyAll(checkout, head, slices);
  if (!Array.isArray(trees)) return trees;
  const [key = '', tree = head] = [slices.at(-1)?.key, trees.at(-1)];
  const failure = await checkout.verify(head, tree);
  return failure ? { kind: 'broken', key, failure } : { kind: 'passed', key, tree };
}
