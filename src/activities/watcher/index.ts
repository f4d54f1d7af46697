import { Context as Activity } from '@temporalio/activity';
import { WorkflowNotFoundError } from '@temporalio/client';
import { type RepoRef, workflowIdOf } from '../../core/pull-ref.js';
import type { Sightings, Sign } from '../../core/watcher/sign.js';
import type { RepoContext } from '../../github/client.js';
import { inBatches } from '../../github/in-batches.js';
import { glanceClosely } from '../../github/watch/close.js';
import { glanceFromAfar } from '../../github/watch/far.js';
import { sweepPulls } from '../../github/watch/sweep.js';
import type { WatcherActivities } from '../../workflows/watcher/messages.js';
import type { Harness } from '../harness.js';

export { enlist } from './enlist.js';

export function watcherActivities(harness: Harness): WatcherActivities {
  const look = (
    repo: RepoRef,
    read: (ctx: RepoContext) => Promise<[number, Sign | null][]>,
  ): Promise<Sightings> =>
    harness.run(repo, async ({ github }, signal) =>
      Object.fromEntries(await read({ github, ref: repo, signal })),
    );

  return {
    glanceClosely: (repo, targets) =>
      look(repo, (ctx) =>
        amongLive(
          repo,
          targets.map(({ number }) => number),
          (live) =>
            glanceClosely(
              ctx,
              targets.filter(({ number }) => live.includes(number)),
            ),
        ),
      ),
    // Asking after a thousand runs on every poll would cost more than the glance. The sweep finds those that ended.
    glanceFromAfar: (repo, numbers) => look(repo, (ctx) => glanceFromAfar(ctx, numbers)),
    sweepPulls: (repo, numbers) =>
      look(repo, (ctx) => amongLive(repo, numbers, (live) => sweepPulls(ctx, live))),
  };
}

/** Temporal is asked which runs have ended, since one that was terminated cannot say so. */
async function amongLive(
  repo: RepoRef,
  numbers: number[],
  read: (live: number[]) => Promise<[number, Sign][]>,
): Promise<[number, Sign | null][]> {
  const verdicts = await inBatches(numbers, (number) => isLive(workflowIdOf({ ...repo, number })));
  const ended = numbers.filter((_, index) => !verdicts[index]);
  const seen = await read(numbers.filter((_, index) => verdicts[index]));
  return [...seen, ...ended.map((number): [number, null] => [number, null])];
}

async function isLive(workflowId: string): Promise<boolean> {
  try {
    const { status } = await Activity.current().client.workflow.getHandle(workflowId).describe();
    return status.name === 'RUNNING' || status.name === 'CONTINUED_AS_NEW';
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return false;
    throw error;
  }
}
