import type { z } from 'zod';
import type { Call, RepoContext } from './client.js';
import { parseAnswer } from './failures.js';

export const PAGE_SIZE = 100;
export const MAX_PAGES = 20;

export interface Listing<Item> {
  items: Item[];
  /** The page limit came before the end of the list. */
  isTruncated: boolean;
}

export async function get<T>(ctx: RepoContext, call: Call, schema: z.ZodType<T>): Promise<T> {
  return parseAnswer({ ref: ctx.ref, action: call.action }, schema, await ctx.github.read(ctx, call));
}

export async function write<T>(ctx: RepoContext, call: Call, schema: z.ZodType<T>): Promise<T> {
  await ctx.github.waitForTurnToWrite(ctx);
  const { data } = await ctx.github.send(ctx, call);
  return parseAnswer({ ref: ctx.ref, action: call.action }, schema, data);
}

/** Reads on after every full page. A Link header would not do: an unchanged page can gain a successor. */
export async function list<Item>(
  ctx: RepoContext,
  call: Call,
  schema: z.ZodType<Item[]>,
  maxPages = MAX_PAGES,
): Promise<Listing<Item>> {
  const items: Item[] = [];
  for (let page = 1; ; page++) {
    const found = await get(ctx, { ...call, params: { ...call.params, per_page: PAGE_SIZE, page } }, schema);
    if (page > maxPages) return { items, isTruncated: found.length > 0 };
    items.push(...found);
    if (found.length < PAGE_SIZE) return { items, isTruncated: false };
  }
}
