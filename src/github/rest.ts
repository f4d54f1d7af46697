import type { z } from 'zod';
import type { Call, RepoContext } from './client.js';
import { parseResponse } from './failures.js';

export const PAGE_SIZE = 100;
export const MAX_PAGES = 20;

/** The items of a paged list, as far as it was read. */
export interface Listing<Item> {
  items: Item[];
  /** The page limit came before the end of the list. */
  isTruncated: boolean;
}

export async function get<T>(ctx: RepoContext, call: Call, schema: z.ZodType<T>): Promise<T> {
  return parseResponse({ ref: ctx.ref, action: call.action }, schema, await ctx.github.read(ctx, call));
}

export async function write<T>(ctx: RepoContext, call: Call, schema: z.ZodType<T>): Promise<T> {
  await ctx.github.waitToWrite(ctx);
  const { data } = await ctx.github.send(ctx, call);
  return parseResponse({ ref: ctx.ref, action: call.action }, schema, data);
}

/**
 * Reads pages until one is not full. The Link header is not used, because a cached page does not show that a new
 * page now follows it.
 */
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
