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
import { type Charter, emptyRoster, type Member, type Roster, titleOf } from '../../core/queues/group.js';
import { isOver, nextGrants, nextMoves } from '../../core/queues/plan.js';
import { isReadDue } from '../../core/queues/polling.js';
import { type GroupStatus, groupStatusOf } from '../../core/queues/status.js';
import { afterSetback, type Setback } from '../../core/run/setbacks.js';
import type { Wait } from '../../core/run/step.js';
import { shorten } from '../../core/words.js';
import { isHistoryLong } from '../history.js';
import { attempt } from '../perform.js';
import { grant, type GroupInput, type QueueActivities } from './messages.js';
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
  private pollAt = 0;

  constructor({ roster, ...charter }: GroupInput) {
    this.charter = charter;
    this.roster = roster ?? emptyRoster();
    this.update();
  }

  async continueIfLong(): Promise<void> {
    if (!isHistoryLong()) return;
    this.isHandingOver = true;
    // A signal that is still on its way would be lost with this execution.
    await condition(() => this.sending === 0);
    if (CancellationScope.current().consideredCancelled) throw new CancelledFailure('It was cancelled.');
    await continueAsNew({ ...this.charter, roster: this.roster } satisfies GroupInput);
  }

  beginPollIfDue(): boolean {
    if (Date.now() < this.pollAt) return false;
    this.pollAt = Date.now() + this.charter.settings.wait.poll;
    return true;
  }

  /** False while it is parked, or waits after a failed step. */
  mayAct(): boolean {
    return this.roster.hold === null && Date.now() >= (this.backoff?.until ?? 0);
  }

  backOff(setback: Setback): void {
    const { charter, roster } = this;
    const backoff = afterSetback(roster, setback, Date.now(), charter.settings.wait);
    this.backoff = roster.hold ? null : backoff;
    // What the step rested on may be what is wrong.
    roster.changedAt = ++roster.clock;
  }

  call<Name extends keyof QueueActivities>(
    name: Name,
    given: Parameters<QueueActivities[Name]>[1],
    summary: string,
  ): Promise<Awaited<ReturnType<QueueActivities[Name]>>> {
    return attempt(this.roster, name, [this.charter, given], summary);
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
    setCurrentDetails(groupDashboard(titleOf(this.charter), this.status()));
  }

  /** Until the next poll, or until a report or a person gives it something to do. */
  async sleep(): Promise<void> {
    const { charter, roster } = this;
    const hasWork = (): boolean => isReadDue(roster) || nextMoves(charter, roster).length > 0;
    const isDue = (): boolean => (this.mayAct() && hasWork()) || isOver(charter, roster) || isHistoryLong();
    this.update();
    if (isDue()) return;
    const until = Math.min(this.pollAt, this.backoff?.until ?? Infinity);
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
