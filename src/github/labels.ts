import { z } from 'zod';
import type { LabelChange } from '../core/pull/gate/verdict.js';
import type { PullContext, RepoContext } from './client.js';
import { orRefusal, Refusal } from './failures.js';
import { get, write } from './rest.js';

const ISSUE_LABELS = '/repos/{owner}/{repo}/issues/{issue_number}/labels';

/** Returns the label's name as the repository spells it, or null if there is no such label. */
export async function findLabel(ctx: RepoContext, name: string): Promise<string | null> {
  const call = { action: 'read a label', route: 'GET /repos/{owner}/{repo}/labels/{name}', params: { name } };
  const label = await orRefusal(get(ctx, call, z.object({ name: z.string() })), 404);
  return label instanceof Refusal ? null : label.name;
}

export async function ensureLabel(ctx: RepoContext, name: string): Promise<void> {
  if ((await findLabel(ctx, name)) !== null) return;
  const create = { action: 'create a label', route: 'POST /repos/{owner}/{repo}/labels', body: { name } };
  // Another run may have made it meanwhile.
  await orRefusal(write(ctx, create, z.unknown()), 422);
}

/** Labels are removed first, so that the approved label never shows beside another verdict's. */
export async function changeLabels(ctx: PullContext, { add, remove }: LabelChange): Promise<void> {
  const params = { issue_number: ctx.ref.number };
  for (const name of remove) {
    const call = {
      action: 'remove a label',
      route: `DELETE ${ISSUE_LABELS}/{name}`,
      params: { ...params, name },
    };
    await orRefusal(write(ctx, call, z.unknown()), 404);
  }
  if (add === null) return;
  await ensureLabel(ctx, add);
  await write(
    ctx,
    { action: 'add a label', route: `POST ${ISSUE_LABELS}`, params, body: { labels: [add] } },
    z.unknown(),
  );
}
