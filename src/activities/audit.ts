import type { Given, Result } from '../core/run/actions.js';
import { undoneFiles } from '../git/undone.js';
import type { Context } from './context.js';
import { Checkout } from './checkout.js';

/** Finds which of togreen's commits a person has taken back. */
export async function audit(context: Context, { head, commits }: Given<'audit'>): Promise<Result<'audit'>> {
  const { clone } = await Checkout.open(context);
  await clone.fetch(head);
  const undone = [];
  for (const sha of await clone.fetchIfThere(commits)) {
    const files = await undoneFiles(clone.git, head, sha);
    if (files.length > 0) undone.push({ sha, files });
  }
  return { undone };
}
