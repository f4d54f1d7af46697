import { ApiError } from '../model/errors.js';

/** An object of the schema. A field is a value, or a function of its arguments. */
export type Node = Record<string, unknown>;

export interface Page {
  first?: number | null;
  last?: number | null;
  after?: string | null;
}

/** A cursor names an item and not a position, so it stays right when the list changes between pages. */
export function connection<Item>(
  items: readonly Item[],
  { first, last, after }: Page,
  toNode: (item: Item) => Node | Error,
  keyOf: (item: Item) => number | string,
): Node {
  const cursorOf = (item: Item): string => Buffer.from(`cursor:${keyOf(item)}`).toString('base64');
  const locate = (cursor: string): number => {
    const key = /^cursor:([^]*)/.exec(Buffer.from(cursor, 'base64').toString())?.[1];
    const number = Number(key);
    const index = items.map(keyOf).findIndex((each) => each === key || each === number);
    if (index >= 0) return index;
    // The cursor's item has left the list, but a numeric key still tells where it was.
    if (Number.isNaN(number)) throw new ApiError(422, `\`${cursor}\` does not appear to be a valid cursor.`);
    return items.filter((item) => Number(keyOf(item)) < number).length - 1;
  };
  let start = after ? locate(after) + 1 : 0;
  let end = items.length;
  if (typeof first === 'number') end = Math.min(end, start + first);
  if (typeof last === 'number') start = Math.max(start, end - last);
  const page = items.slice(start, end);
  return {
    totalCount: items.length,
    nodes: () => page.map(toNode),
    pageInfo: {
      hasNextPage: end < items.length,
      endCursor: page.slice(-1).map(cursorOf)[0] ?? null,
    },
  };
}

export function byId({ id }: { id: number }): number {
  return id;
}
