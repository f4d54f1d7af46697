import type { Actor } from '../../core/facts.js';
import type { GitHub } from '../../github/client.js';
import { readViewer } from '../../github/viewer.js';
import { glanceAtMembers } from '../../github/watch/members.js';
import type { QueueActivities } from '../../workflows/queues/messages.js';
import type { Harness } from '../harness.js';
import { findRuns } from './find-runs.js';
import { handOverFork } from './hand-over-fork.js';
import { listMembers } from './list-members.js';
import { takeUp } from './take-up.js';

export function queueActivities(harness: Harness): QueueActivities {
  const viewers = new WeakMap<GitHub, Actor>();
  return {
    glanceAtMembers: ({ repo, settings, shape }, numbers) =>
      harness.run(repo, ({ github }, signal) => {
        const ctx = { github, ref: repo, signal, keepsReserve: true, writeGapMs: settings.wait.write };
        return glanceAtMembers(ctx, numbers, shape.kind === 'queue' ? settings.labels.queue : null);
      }),
    listMembers: (charter, numbers) =>
      harness.run(charter.repo, async ({ github }, signal) => {
        const ctx = { github, ref: charter.repo, signal, keepsReserve: true };
        const viewer = viewers.get(github) ?? (await readViewer(ctx));
        viewers.set(github, viewer);
        return listMembers(ctx, charter, viewer, numbers);
      }),
    handOverFork: ({ repo, settings }, { number, head }) =>
      harness.wrap(handOverFork)({ ref: { ...repo, number }, settings }, head),
    findRuns: ({ repo }, numbers) => harness.run(repo, () => findRuns(repo, numbers)),
    // Not through `wrap`, where it would wait for whatever the pull request's run is doing.
    takeUp: ({ repo, settings }, uptake) =>
      harness.run(repo, (access, signal) => {
        const ref = { ...repo, number: uptake.number };
        const pull = { github: access.github, ref, signal, writeGapMs: settings.wait.write };
        return takeUp({ ref, settings, access, memory: harness.memory, pull, signal }, uptake);
      }),
  };
}
