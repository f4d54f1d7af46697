import type { SignalDefinition } from '@temporalio/common';
import {
  CancellationScope,
  CancelledFailure,
  condition,
  continueAsNew,
  setCurrentDetails,
  workflowInfo,
} from '@temporalio/workflow';
import { workflowIdOf } from '../../core/pull-ref.js';
import { groupDashboard } from '../../core/queues/dashboard.js';
import { type Charter, emptyRoster, type Member, type Roster } from '../../core/queues/group.js';
import { nextGrants } from '../../core/queues/plan.js';
import { type GroupStatus, groupStatusOf } from '../../core/queues/status.js';
import type { Wait } from '../../core/run/step.js';
import { shorten } from '../../core/words.js';
import { grant, type GroupInput } from './messages.js';
import { send } from './send.js';

/** The state of one execution of a queue or a stack, and what it shows to people. */
export class Group {
  readonly id = workflowInfo().workflowId;
  readonly charter: Charter;
  readonly roster: Roster;
  /** The wait after a failed step. */
  backoff: Wait | null = null;
  isCancelled = false;
  private hasEnded = false;
  private isHandingOver = false;
  private sending = 0;

  constructor({ roster, ...charter }: GroupInput) {
    this.charter = charter;
    this.roster = roster ?? emptyRoster();
    this.update();
  }

  /** A signal that is still on its way would be lost with this execution. */
  async continueAsNew(): Promise<never> {
    this.isHandingOver = true;
    await condition(() => this.sending === 0);
    if (CancellationScope.current().consideredCancelled) throw new CancelledFailure('It was cancelled.');
    return continueAsNew({ ...this.charter, roster: this.roster } satisfies GroupInput);
  }

  /** False if the member's run has ended. */
  async tell<Args extends unknown[]>(
    { pull }: Member,
    signal: SignalDefinition<Args>,
    ...args: Args
  ): Promise<boolean> {
    this.sending += 1;
    const isHeard = await send(workflowIdOf({ ...this.charter.repo, number: pull.number }), signal, ...args);
    this.sending -= 1;
    return isHeard;
  }

  /** After any change to the roster. */
  update(): void {
    const grants = this.isCancelled || this.isHandingOver ? [] : nextGrants(this.charter, this.roster);
    for (const { member, turn, ticket } of grants) {
      member.granted[turn] = ticket;
      void this.tell(member, grant, turn, ticket);
    }
    setCurrentDetails(groupDashboard(this.status()));
  }

  async sleep(until: number, isDue: () => boolean): Promise<void> {
    this.update();
    if (isDue()) return;
    await condition(isDue, Math.max(1, until - Date.now()), { summary: shorten(this.status().summary, 120) });
  }

  end(): void {
    this.hasEnded = true;
    this.update();
  }

  status(): GroupStatus {
    const { hasEnded, backoff } = this;
    const status = { ...groupStatusOf(this.charter, this.roster), hasEnded };
    if (this.isCancelled) return { ...status, state: hasEnded ? 'cancelled' : 'working', needs: [] };
    if (!backoff) return status;
    const { summary, needs } = backoff;
    return { ...status, state: needs.length > 0 ? 'needs_human' : 'working', summary, needs };
  }
}
