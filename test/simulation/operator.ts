import { TogreenError } from '../../src/core/errors.js';
import { applyDecision, type Decision, raiseCap, resume } from '../../src/core/run/decisions.js';
import { type Activity, type RunStatus, statusOf } from '../../src/core/run/status.js';
import type { Driver } from './driver.js';
import type { Oracle } from './oracle.js';
import type { World } from './world.js';

/** A person's commands, as `src/workflows/listen.ts` takes them. The oracle learns what they consent to. */
export class Operator {
  constructor(
    private readonly world: World,
    private readonly driver: Driver,
    private readonly oracle: Oracle,
  ) {}

  status(activity: Activity = { state: 'working', summary: '', needs: [] }): RunStatus {
    const { ledger, snapshot } = this.driver;
    return statusOf(ledger, snapshot, this.world.scenario.settings, activity);
  }

  decide(decision: Decision): void {
    const { driver, oracle } = this;
    const leaving = driver.step?.action === 'push' ? driver.step.given.commits : [];
    const isTooLate = leaving.some(({ slice }) =>
      slice.changes.some(({ id }) => decision.findings.includes(id)),
    );
    if (isTooLate && decision.verb !== 'approve') return;
    const { findings } = this.status();
    this.command(JSON.stringify(decision), () => {
      for (const id of applyDecision(driver.ledger, decision)) {
        const digest = findings.find((finding) => finding.id === id)?.digest;
        if (decision.verb === 'approve' && digest) oracle.approved.add(digest);
        if (decision.verb === 'retier' && decision.tier === 'auto') oracle.trusted.add(id);
        if (decision.verb === 'reject') oracle.declined.add(id);
        if (decision.verb === 'retry' || decision.verb === 'retier') {
          oracle.declined.delete(id);
          oracle.retried.add(id);
        }
      }
    });
  }

  raiseCap(): void {
    const to = Math.max(this.status().maxRounds, this.status().round) + 1;
    this.command(`cap ${to}`, () => raiseCap(this.driver.ledger, this.world.scenario.settings, to));
    this.oracle.cap = Math.max(this.oracle.cap, to);
  }

  pause(): void {
    this.command('pause', () => (this.driver.ledger.hold = { by: 'person' }));
  }

  resume(): void {
    this.command('resume', () => resume(this.driver.ledger, this.driver.snapshot?.pull ?? null));
  }

  private command(text: string, change: () => unknown): void {
    try {
      change();
      this.world.log(`person: ${text}`);
      this.driver.isAwake = true;
    } catch (error) {
      if (!(error instanceof TogreenError)) throw error;
    }
  }
}
