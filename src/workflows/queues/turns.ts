import { setHandler, upsertMemo, uuid4, workflowInfo } from '@temporalio/workflow';
import { isUnderWay, type Report } from '../../core/queues/group.js';
import {
  type Claims,
  holds,
  keepsMergeTurn,
  type Turn,
  TURNS,
  turnsFor,
  waitFor,
} from '../../core/queues/turns.js';
import { pauseFor } from '../../core/run/setbacks.js';
import type { RunStatus } from '../../core/run/status.js';
import { FINISHED, handOver, type Step } from '../../core/run/step.js';
import { shorten } from '../../core/words.js';
import type { Run } from '../run.js';
import * as messages from './messages.js';
import { send } from './send.js';

const MOST_NEEDS_TOLD = 3;
const ASK_AGAIN_MS = 5 * 60_000;
const ORPHANED = handOver([
  'The queue or stack that started this run is gone. Run `togreen drain` or `togreen stack` again, or cancel the run.',
]);

/** A run's side of a queue or a stack. A run that is in neither needs no turns. */
export class Turns {
  private told = '';
  private isTelling = false;
  private isOrphan = false;

  constructor(
    private readonly run: Run,
    public coordinator: string | undefined,
    readonly claims: Claims = { asked: {}, granted: {}, isLanding: false },
  ) {
    // Continue-as-new keeps only the memo that the first execution began with.
    if ((workflowInfo().memo?.coordinator ?? undefined) !== coordinator)
      upsertMemo({ coordinator: coordinator ?? null });
    setHandler(messages.brief, (from, base) => this.onBrief(from, base));
    setHandler(messages.grant, (turn, ticket) => {
      if (claims.asked[turn] !== ticket) return;
      claims.granted[turn] = ticket;
      run.wake();
    });
    setHandler(messages.release, (from) => {
      if (from === this.coordinator) this.loseGroup();
    });
  }

  /** Called before every step. False has the loop decide anew, as it must after any wait here. */
  async admit(step: Step): Promise<boolean> {
    if (this.coordinator === undefined) return true;
    const { run, claims } = this;
    const needed = turnsFor(step, run.settings);
    const isMergeTestPending = run.snapshot?.pull.mergeable === 'unknown';
    const keepsMerge = holds(claims, 'merge') && keepsMergeTurn(step, claims, isMergeTestPending);
    this.keepOnly(keepsMerge ? [...needed, 'merge'] : needed);

    const missing = needed.find((turn) => !holds(claims, turn));
    if (missing === undefined) {
      claims.isLanding ||= needed.includes('merge');
      void this.report();
      return true;
    }
    this.keepOnly(TURNS.slice(0, TURNS.indexOf(missing) + 1));
    claims.asked[missing] ??= uuid4();
    // Asking again on each wake is how a run learns that its group was terminated.
    this.told = '';
    void this.report();
    const wait = this.isOrphan ? ORPHANED : waitFor(missing);
    await run.sleep(
      wait,
      pauseFor(wait, Date.now(), Math.max(run.watchedMs, ASK_AGAIN_MS), run.settings.wait),
    );
    return false;
  }

  /** Called whenever the run shows something. The loop admits no step while it is held or backs off. */
  tell({ state, summary }: RunStatus): void {
    if (this.coordinator === undefined) return;
    const isQueuing = TURNS.some((turn) => waitFor(turn).summary === summary);
    const isInStep = this.run.step !== null && !FINISHED.includes(state);
    if (!isInStep && !isUnderWay(state)) this.keepOnly([]);
    else if (!isInStep && state === 'waiting' && !isQueuing) this.keepOnly(['merge']);
    void this.report();
  }

  private onBrief(from: string, base: string | null): void {
    const { run } = this;
    const isTaken = this.coordinator !== undefined && this.coordinator !== from && !this.isOrphan;
    if (isTaken || FINISHED.includes(run.status().state)) return;
    if (this.coordinator !== from) this.follow(from);
    this.isOrphan = false;
    this.told = '';
    run.ledger.base = base ?? run.ledger.base;
    if (run.step === null) run.show({ state: 'working', summary: 'reading the pull request', needs: [] });
    run.wake();
  }

  /** A run that had joined goes on alone. One that the group started must not merge on its own. */
  private loseGroup(): void {
    if (FINISHED.includes(this.run.status().state)) return;
    if (this.tie() === 'started') this.isOrphan = true;
    else this.follow(undefined);
    this.keepOnly([]);
    this.run.wake();
  }

  private follow(coordinator: string | undefined): void {
    this.coordinator = coordinator;
    this.keepOnly([]);
    upsertMemo({ coordinator: coordinator ?? null });
  }

  private tie(): Report['tie'] {
    return workflowInfo().parent?.workflowId === this.coordinator ? 'started' : 'joined';
  }

  private keepOnly(kept: Turn[]): void {
    const { claims } = this;
    for (const turn of TURNS) if (!kept.includes(turn)) claims.asked[turn] = claims.granted[turn] = undefined;
    claims.isLanding &&= kept.includes('merge');
  }

  /** One signal at a time, so that they arrive in order, and each says only what is true by then. */
  private async report(): Promise<void> {
    if (this.isTelling) return;
    this.isTelling = true;
    await Promise.resolve();
    while (this.coordinator !== undefined && !this.isOrphan) {
      const { coordinator, run, claims } = this;
      const { state, summary, head, round, needs } = run.status();
      const report: Omit<Report, 'granted'> = {
        ...{ number: run.ref.number, tie: this.tie(), asked: claims.asked, state, head, round },
        summary: shorten(summary, 200),
        needs: needs.slice(0, MOST_NEEDS_TOLD).map((need) => shorten(need, 400)),
      };
      if (JSON.stringify(report) === this.told) break;
      this.told = JSON.stringify(report);
      const isHeard = await send(coordinator, messages.report, { ...report, granted: claims.granted });
      if (!isHeard && coordinator === this.coordinator) this.loseGroup();
    }
    this.isTelling = false;
  }
}
