import { BOTS } from '../../src/bots/index.js';
import { type Collected, collectFindings } from '../../src/core/review/collect.js';
import { choosePanel } from '../../src/core/review/gate.js';
import type { Snapshot } from '../../src/core/snapshot.js';
import { takeSnapshot } from '../../src/core/take-snapshot.js';
import { ACCOUNTS } from './bots.js';
import { factsOf, type State } from './state.js';
import type { World } from './world.js';

const MODELLED = BOTS.filter(({ id }) => id in ACCOUNTS);
const SOURCES_OF_FINDINGS = ['head', 'reviews', 'threads'] as const;

/** What `observe` does with a state of the model. Reading is most of a seed's cost, so nothing is read twice. */
export class Reader {
  private last: { view: State; findings: Collected[]; snapshot: Snapshot } | null = null;

  constructor(private readonly world: World) {}

  read(view: State): Snapshot {
    const { last } = this;
    const { scenario, clock } = this.world;
    const dependsOnTime = last?.snapshot.reviewers.some(({ progress }) => 'until' in progress);
    if (last?.view === view && !dependsOnTime) return { ...last.snapshot, readAt: clock.now };

    const facts = factsOf(view, scenario, clock.now);
    const recentActors = scenario.bots.map((name) => ACCOUNTS[name]);
    const panel = choosePanel(MODELLED, scenario.settings, facts, recentActors);
    const isUnchanged = last && SOURCES_OF_FINDINGS.every((source) => last.view[source] === view[source]);
    const findings = isUnchanged ? last.findings : collectFindings(facts, panel.required);
    const outlook = scenario.hasCi ? 'expected' : 'unknown';
    const snapshot = takeSnapshot({ facts, bots: MODELLED, panel, findings }, scenario.settings, outlook);
    this.last = { view, findings, snapshot };
    return snapshot;
  }
}
