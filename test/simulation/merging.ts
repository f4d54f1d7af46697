import type { Given, MergeResult } from '../../src/core/run/actions.js';
import type { Oracle } from './oracle.js';
import { hasConflict } from './state.js';
import type { World } from './world.js';

/** GitHub's `merge-async`: it accepts a request at once, and judges it up to some minutes later. */
export class Merges {
  private readonly results = new Map<string, MergeResult>();
  private pending: { uuid: string; sha: string } | null = null;

  constructor(
    private readonly world: World,
    private readonly oracle: Oracle,
  ) {}

  request({ sha }: Given<'merge'>): MergeResult {
    const { world, oracle } = this;
    oracle.beforeMerge(sha);
    const settled = this.withoutMerging(sha);
    if (settled) return settled;
    if (world.state.isBelowUnmerged) return refused('It would also merge #6.', false);
    if (this.pending && this.pending.sha !== sha) return refused('Another commit is being merged.', true);
    if (this.pending) return this.follow(this.pending);

    const uuid = `merge-${world.id()}`;
    this.pending = { uuid, sha };
    world.soon(2, world.random.pick([10, 10, 200]), () => {
      this.pending = null;
      const result = this.carryOut(sha);
      world.log(`GitHub ends the merge: ${JSON.stringify(result)}`);
      this.results.set(uuid, result);
    });
    return { kind: 'pending', uuid };
  }

  follow({ uuid }: Given<'followMerge'>): MergeResult {
    return this.results.get(uuid) ?? { kind: 'pending', uuid };
  }

  private withoutMerging(sha: string): MergeResult | null {
    const { tip, pull } = this.world.state;
    if (tip.sha !== sha) return refused('The head has moved.', true);
    if (pull === 'closed') return refused('It is closed.', false);
    return pull === 'merged' ? { kind: 'merged' } : null;
  }

  private carryOut(sha: string): MergeResult {
    const { world, oracle } = this;
    const { state } = world;
    const settled = this.withoutMerging(sha);
    if (settled) return settled;
    if (hasConflict(state, state.tip)) return refused('It is not mergeable.', false);
    if (state.mergeFailure) return refused(state.mergeFailure, state.mergeFailure.includes('try again'));
    if (world.fault()) return refused('GitHub said no.', world.random.chance(0.5));
    oracle.merged(state.tip);
    world.change({ pull: 'merged' });
    return { kind: 'merged' };
  }
}

function refused(reason: string, passing: boolean): MergeResult {
  return { kind: 'refused', reason, passing };
}
