/** The first status that passes the test; by default the first in which nothing moves. */
export async function statusWhen(group, test = ({ state }) => state !== 'working') {
  let last;
  for await (const status of group.follow()) {
    last = status;
    if (test(status)) return status;
  }
  throw new Error(`It ended without getting there: ${JSON.stringify(last, null, 2)}`);
}

export const statesOf = ({ pulls }) => pulls.map(({ state }) => state);
