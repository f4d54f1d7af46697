import { condition, setCurrentDetails, upsertMemo } from '@temporalio/workflow';
import { keyOf } from '../core/hash.js';
import type { PullRef } from '../core/pull-ref.js';
import type { Moment } from '../core/run/absorb-work.js';
import { addNote, emptyLedger, type Ledger } from '../core/run/ledger.js';
import { type Activity, type RunStatus, statusOf } from '../core/run/status.js';
import { type Act, FINISHED, isLocal, type RunState, type Wait } from '../core/run/step.js';
import type { Settings } from '../core/settings.js';
import type { Snapshot } from '../core/snapshot.js';
import { dashboard } from '../core/texts/dashboard.js';
import { shorten } from '../core/words.js';
import { memoOf, type RunInput } from './messages.js';
import { ActionFailed, perform } from './perform.js';
import { Turns } from './queues/turns.js';

const READING: Activity = { state: 'working', summary: 'reading the pull request', needs: [] };
const WORTH_TELLING: RunState[] = ['needs_human', 'capped', ...FINISHED];
const OLDEST_REUSED_READ = 30_000;

/** The state of one workflow execution: the ledger, the last read, and what it shows to people. */
export class Run {
  readonly ref: PullRef;
  readonly settings: Settings;
  readonly ledger: Ledger;
  snapshot: Snapshot | null = null;
  /** The action under way, or the last one until the next read. */
  step: Act | null = null;
  /** How long it may sleep, since the repository's watcher will wake it. */
  watchedMs = 0;
  readonly turns: Turns;
  private digest: string | null = null;
  private activity: Activity;
  /** Who has asked for a read since the last one began. */
  private wakeUp: 'person' | 'machine' | null = null;
  private memo = '';

  constructor({ ref, settings, carried, coordinator }: RunInput) {
    this.ref = ref;
    this.settings = settings;
    this.ledger = carried?.ledger ?? emptyLedger();
    this.activity = carried?.activity ?? READING;
    this.turns = new Turns(this, coordinator, carried?.turns);
    this.publish();
  }

  carryOver(): RunInput {
    const { ref, settings, ledger, activity, turns } = this;
    return {
      ref,
      settings,
      coordinator: turns.coordinator,
      carried: { ledger, activity, turns: turns.claims },
    };
  }

  moment(): Moment {
    return { ledger: this.ledger, settings: this.settings, now: Date.now() };
  }

  async observe(): Promise<Snapshot> {
    this.wakeUp = null;
    this.step = null;
    const known = this.digest;
    const { digest, readAt, snapshot, watchedMs } = await perform(
      this,
      'observe',
      { known },
      'Reading the pull request',
    );
    this.watchedMs = watchedMs;
    this.digest = digest;
    this.snapshot = { ...((snapshot ?? this.snapshot) as Snapshot), readAt };
    return this.snapshot;
  }

  /** The last read, if only local steps have followed it and nobody has asked for another. */
  recentSnapshot(): Snapshot | null {
    const { snapshot, step, wakeUp } = this;
    const isRecent = snapshot !== null && Date.now() - snapshot.readAt < OLDEST_REUSED_READ;
    return isRecent && step !== null && isLocal(step) && wakeUp === null ? snapshot : null;
  }

  start(step: Act): void {
    this.step = step;
    this.show({ state: 'working', summary: step.summary, needs: [] });
  }

  async sleep({ state, summary, needs }: Wait, ms: number): Promise<void> {
    this.step = null;
    // After a person's word, what the read showed may be out of date already.
    if (this.wakeUp !== 'person') {
      this.show({ state, summary, needs });
      await this.notify();
    }
    const options = { summary: shorten(this.headline(), 120) };
    if (this.wakeUp === null) await condition(() => this.wakeUp !== null, Math.max(1, ms), options);
    this.wakeUp = null;
  }

  /** Tells the operator once that a person is needed, or how it ended. A notification never fails a run. */
  async notify(): Promise<void> {
    const { state, summary, needs, url } = this.status();
    const key = keyOf(state, ...needs);
    if (!WORTH_TELLING.includes(state) || this.ledger.notified === key) return;
    this.ledger.notified = key;
    const { failure } = await perform(this, 'notify', { state, summary, needs, url }, 'Notifying').catch(
      (error: unknown) => {
        if (!(error instanceof ActionFailed)) throw error;
        return { failure: error.message };
      },
    );
    if (failure !== undefined) addNote(this.ledger, `A notification failed. ${failure}`);
  }

  /** Has it read again, as its timer would. */
  stir(): void {
    this.wakeUp ??= 'machine';
  }

  /** Whoever asks next must not hear that a person is still needed before the loop has looked again. */
  wake(): void {
    this.wakeUp = 'person';
    if (this.activity.needs.length > 0) this.activity = READING;
    this.publish();
  }

  show(activity: Activity): void {
    this.activity = activity;
    this.publish();
  }

  status(): RunStatus {
    return statusOf(this.ledger, this.snapshot, this.settings, this.activity);
  }

  headline(): string {
    return this.status().headline;
  }

  private publish(): void {
    const status = this.status();
    setCurrentDetails(dashboard(status));
    this.turns.tell(status);
    const memo = memoOf(status);
    if (JSON.stringify(memo) === this.memo) return;
    this.memo = JSON.stringify(memo);
    upsertMemo({ togreen: memo });
  }
}
