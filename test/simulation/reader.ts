import { allBots } from '../../src/bots/all.js';
import { BOTS } from '../../src/bots/index.js';
import { collectFindings } from '../../src/core/pull/findings/collect.js';
import { chooseBots } from '../../src/core/pull/reviewers/reviewer.js';
import type { Snapshot } from '../../src/core/pull/snapshot.js';
import { takeSnapshot } from '../../src/core/pull/take-snapshot.js';
import { ACCOUNTS } from './bots.js';
import { expectedCi } from './ci.js';
import { factsOf, type State } from './state.js';
import type { World } from './world.js';

const MODELLED = BOTS.filter(({ id }) => id in ACCOUNTS);
const SOURCES_OF_FINDINGS = ['head', 'reviews', 'threads', 'comments'] as const;

/** What `observe` does with a state of the model. Reading is most of a seed's cost, so nothing is read twice. */
export class Reader {
  private last: { view: State; collected: ReturnType<typeof collectFindings>; snapshot: Snapshot } | null =
    null;

  constructor(private readonly world: World) {}

  read(view: State): Snapshot {
    const { last } = this;
    const { scenario, clock } = this.world;
    const dependsOnTime = last?.snapshot.reviewers.some(({ progress }) => 'until' in progress);
    if (last?.view === view && !dependsOnTime) return { ...last.snapshot, readAt: clock.now };

    const facts = factsOf(view, scenario, clock.now);
    const recentActors = scenario.bots.map((name) => ACCOUNTS[name]);
    const all = { ...allBots(facts, scenario.settings), known: MODELLED };
    const chosenBots = chooseBots(all, scenario.settings, facts, recentActors);
    const isUnchanged = last && SOURCES_OF_FINDINGS.every((source) => last.view[source] === view[source]);
    const collected = isUnchanged ? last.collected : collectFindings(facts, chosenBots, scenario.settings);
    const snapshot = takeSnapshot(
      { facts, bots: MODELLED, chosenBots, ...collected },
      scenario.settings,
      expectedCi(this.world, facts),
    );
    this.last = { view, collected, snapshot };
    return snapshot;
  }
}
