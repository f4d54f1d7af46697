import pLimit from 'p-limit';

const MOST_AT_ONCE = 10;

/** Maps a few items at a time, so that one long list does not hold up a token's other requests. */
export function mapLimited<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const limit = pLimit(MOST_AT_ONCE);
  // After a failure nobody reads the other results, so their requests are not sent.
  return limit.map(items, work).finally(() => limit.clearQueue());
}
