import { Client, Connection } from '@temporalio/client';
import { describeService } from '../../dist/service/describe.js';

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

/** Does to a world's workflows what a person can do in the Temporal UI. */
export function temporalOf(world) {
  let connection;
  return {
    async handle(repo, name) {
      connection ??= Connection.lazy({ address: (await describeService(world.env)).server.address });
      const { host } = new URL(world.github.url);
      return new Client({ connection }).workflow.getHandle(`togreen/${host}/${repo.fullName}/${name}`);
    },
    close: () => connection?.close(),
  };
}

/** Holds back whoever awaits `passed` until `open` is called. */
export function barrier() {
  let open;
  const passed = new Promise((resolve) => (open = resolve));
  return { passed, open };
}
