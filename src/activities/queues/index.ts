import type { Sighting } from '../../core/queues/absorb.js';
import type { Charter, Listed, TakenUp, Uptake } from '../../core/queues/group.js';
import type { Harness } from '../harness.js';
import { findRuns } from './find-runs.js';
import { listMembers } from './list-members.js';
import { takeUp } from './take-up.js';

export interface QueueActivities {
  listMembers: (charter: Charter, numbers: number[]) => Promise<Listed[]>;
  findRuns: (charter: Charter, numbers: number[]) => Promise<Sighting[]>;
  takeUp: (charter: Charter, uptake: Uptake) => Promise<TakenUp>;
}

export function queueActivities(harness: Harness): QueueActivities {
  return {
    listMembers: (charter, numbers) =>
      harness.run(charter.repo, ({ github }, signal) =>
        listMembers({ github, ref: charter.repo, signal }, charter, numbers),
      ),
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
