import type { Decision } from '../../src/core/run/commands/decisions.js';
import type { Message } from '../../src/core/run/events.js';
import type { RunStatus } from '../../src/core/run/status.js';
import { JOBS } from './ci.js';
import type { Driver } from './driver.js';
import type { Oracle } from './oracle.js';
import type { World } from './world.js';

/** A person's commands, as signals and updates. The oracle learns what they consent to. */
export class Operator {
  constructor(
    private readonly world: World,
    private readonly driver: Driver,
    private readonly oracle: Oracle,
  ) {}

  status(): RunStatus {
    return this.driver.status();
  }

  decide(decision: Decision): void {
    const { oracle } = this;
    const { findings, head } = this.status();
    for (const id of (this.send('update', 'decide', decision) ?? []) as string[]) {
      const { digest, url = '', kind, note = '' } = findings.find((finding) => finding.id === id) ?? {};
      oracle.decidedOn.add(url);
      if (decision.verb === 'approve' && digest) oracle.approved.add(digest);
      if (decision.verb === 'retier' && decision.tier === 'auto') oracle.trusted.add(id);
      if (kind === 'waiver' && (decision.verb === 'reject' || decision.verb === 'done'))
        for (const name of JOBS)
          if (new RegExp(`\\b${name}\\b`).test(note)) oracle.waived.add(`${name} ${head}`);
      if (decision.verb === 'reject') oracle.declined.add(id);
      if (decision.verb === 'retry' || decision.verb === 'retier') {
        oracle.declined.delete(id);
        oracle.retried.add(id);
      }
    }
  }

  raiseCap(): void {
    const { maxRounds, round } = this.status();
    const to = Math.max(maxRounds, round) + 1;
    this.send('update', 'raiseCap', to);
    this.oracle.cap = Math.max(this.oracle.cap, to);
  }

  pause(): void {
    this.send('signal', 'pause');
  }

  resume(): void {
    this.send('signal', 'resume');
  }

  /** Returns the answer, or undefined if the run refuses. */
  private send(kind: Message['kind'], name: string, ...args: unknown[]): unknown {
    const { reply } = this.driver.send({ kind, name, args });
    if (!reply || 'refusal' in reply) return undefined;
    this.world.log(`person: ${name} ${JSON.stringify(args)}`);
    return reply.value;
  }
}
