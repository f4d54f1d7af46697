import { z } from 'zod';
import { hasLabel } from '../../core/gate/verdict.js';
import type { RepoContext } from '../client.js';
import { get } from '../rest.js';
import { digestOf } from './digest.js';
import { call } from './requests.js';

const LAST_UPDATED = { state: 'all', sort: 'updated', direction: 'desc', per_page: 50 };

/** What a queue or a stack acts on. A comment changes none of it. */
const pull = z.object({
  number: z.number(),
  title: z.string(),
  state: z.string(),
  head: z.object({ sha: z.string() }),
  base: z.object({ ref: z.string() }),
  labels: z.array(z.object({ name: z.string() }).transform(({ name }) => name)),
});

/** A digest of the pull requests with these numbers or this label. One request, free while nothing changes. */
export async function glanceAtMembers(
  ctx: RepoContext,
  numbers: number[],
  label: string | null,
): Promise<string> {
  const pulls = await get(ctx, call('pulls', LAST_UPDATED), z.array(pull));
  return digestOf(
    pulls
      .filter(({ number, labels }) => numbers.includes(number) || (label !== null && hasLabel(labels, label)))
      .sort((one, other) => one.number - other.number),
  );
}
