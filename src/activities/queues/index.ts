import type { Actor } from '../../core/pull/facts.js';
import type { GitHub } from '../../github/client.js';
import { readViewer } from '../../github/viewer.js';
import { pollMembers } from '../../github/watch/members.js';
import { ACTIVITY, type QueueActivities } from '../../workflows/queues/messages.js';
import type { Harness } from '../harness.js';
import { findRuns } from './find-runs.js';
import { handOverFork } from './hand-over-fork.js';
import { listMembers } from './list-members.js';
import { updateFromBase } from './update-from-base.js';

export function queueActivities(harness: Harness): QueueActivities {
  const viewers = new WeakMap<GitHub, Actor>();
  return {
    [ACTIVITY.pollMembers]: ({ repo, settings, shape }, numbers) =>
      harness.run(repo, ({ github }, signal) => {
        const ctx = { github, ref: repo, signal, keepsReserve: true, writeGapMs: settings.wait.write };
        return pollMembers(ctx, numbers, shape.kind === 'queue' ? settings.labels.queue : null);
      }),
    [ACTIVITY.listMembers]: (config, numbers) =>
      harness.run(config.repo, async ({ github }, signal) => {
        const ctx = { github, ref: config.repo, signal, keepsReserve: true };
        const viewer = viewers.get(github) ?? (await readViewer(ctx));
        viewers.set(github, viewer);
        return listMembers(ctx, config, viewer, numbers);
      }),
    [ACTIVITY.handOverFork]: ({ repo, settings }, { number, head }) =>
      harness.run(repo, (access, signal) =>
        handOverFork(harness.contextOf({ ref: { ...repo, number }, settings }, access, signal), head),
      ),
    [ACTIVITY.findRuns]: ({ repo }, numbers) => harness.run(repo, () => findRuns(repo, numbers)),
    [ACTIVITY.updateFromBase]: ({ repo, settings }, baseUpdate) =>
      harness.run(repo, (access, signal) => {
        const ref = { ...repo, number: baseUpdate.number };
        return updateFromBase(harness.contextOf({ ref, settings }, access, signal), baseUpdate);
      }),
  };
}
