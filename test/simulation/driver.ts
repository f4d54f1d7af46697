import { PassingError } from '../../src/core/errors.js';
import { absorb, begin } from '../../src/core/run/absorb.js';
import type { ActionName } from '../../src/core/run/actions.js';
import { emptyLedger, type Ledger } from '../../src/core/run/ledger.js';
import { nextStep } from '../../src/core/run/next.js';
import { reconcile } from '../../src/core/run/reconcile.js';
import { afterSetback, afterSuccess, pauseFor, type Setback } from '../../src/core/run/setbacks.js';
import { type Act, type Finish, isLocal, type Step, type Wait } from '../../src/core/run/step.js';
import type { Snapshot } from '../../src/core/snapshot.js';
import { type Actions, actionsOn } from './actions.js';
import { MINUTE, SECOND } from './clock.js';
import type { Oracle } from './oracle.js';
import { Reader } from './reader.js';
import type { State } from './state.js';
import type { World } from './world.js';

const WATCHED = 15 * MINUTE;
const OLDEST_REUSED_READ = 30 * SECOND;

class ActionFailed {
  constructor(readonly setback: Setback) {}
}

class LedgerLost {}

function throughJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}

/** The loop of `src/workflows/drive.ts` without Temporal, and with all that can go wrong around an activity. */
export class Driver {
  ledger = emptyLedger();
  snapshot: Snapshot | null = null;
  /** The action under way, or the last one until the next read. */
  step: Act | null = null;
  isAwake = false;
  private view: State | null = null;
  private readonly actions: Actions;
  private readonly reader: Reader;

  constructor(
    private readonly world: World,
    private readonly oracle: Oracle,
  ) {
    this.actions = actionsOn(world, oracle);
    this.reader = new Reader(world);
  }

  /** One pass of the loop, up to its sleep. It gives what it decided, unless something came between. */
  turn(): Step | null {
    const { world } = this;
    try {
      if (world.fault(0.3)) throw new LedgerLost();
      if (world.fault(0.5)) this.restart(throughJson(this.ledger), 'continues as new');
      const step = this.stepWithoutReading() ?? this.decide(this.observe());
      if (step.kind === 'act') this.act(step);
      else if (step.kind === 'finish') this.finish(step);
      else this.announce(step);
      return step;
    } catch (error) {
      if (error instanceof LedgerLost) this.loseLedger();
      else if (error instanceof ActionFailed) this.backOff(error.setback);
      else throw error;
      return null;
    }
  }

  private decide(snapshot: Snapshot): Step {
    const { settings } = this.world.scenario;
    reconcile(this.ledger, snapshot, settings);
    return nextStep(snapshot, this.ledger, settings);
  }

  private stepWithoutReading(): Step | null {
    const { snapshot, step, isAwake, world } = this;
    if (!snapshot || !step || !isLocal(step) || isAwake) return null;
    const next = world.clock.now - snapshot.readAt < OLDEST_REUSED_READ ? this.decide(snapshot) : null;
    return next && isLocal(next) ? next : null;
  }

  private observe(): Snapshot {
    const { world } = this;
    const { clock } = world;
    this.isAwake = false;
    this.step = null;
    this.snapshot = this.perform('observe', 0.5, () => {
      const view = world.fault()
        ? world.stateAt(clock.now - world.random.between(1, 5 * SECOND))
        : world.state;
      if (view !== world.state) world.log('the read is stale');
      this.view = view;
      return this.reader.read(view);
    });
    this.oracle.saw(this.view as State);
    return this.snapshot;
  }

  private act(step: Act): void {
    const { world } = this;
    const moment = () => ({ ledger: this.ledger, settings: world.scenario.settings, now: world.clock.now });
    world.log(`togreen: ${step.summary}`);
    this.step = step;
    begin(moment(), step);
    const given = throughJson(step.given);
    const seconds = step.action === 'assess' || step.action === 'fix' ? 30 : 3;
    const result = this.perform(step.action, seconds, () => this.actions[step.action](given as never));
    absorb(moment(), step, result as never);
  }

  private perform<Result>(action: ActionName, seconds: number, effect: () => Result): Result {
    const { world } = this;
    const failed = (kind: Setback['kind'], message: string) =>
      new ActionFailed({ action, kind, message, retryAt: null });
    const weight = action === 'observe' ? 0.3 : 1;
    world.clock.pass(world.random.between(100, seconds * SECOND));
    if (world.fault(weight / 2))
      throw failed(world.random.pick(['passing', 'structural']), 'It was refused.');
    try {
      const result = effect();
      if (world.fault(weight)) throw failed('passing', 'The answer was lost.');
      if (world.fault(weight / 3)) throw new LedgerLost();
      afterSuccess(this.ledger, action);
      return result;
    } catch (error) {
      throw error instanceof PassingError ? failed('passing', error.message) : error;
    }
  }

  private finish({ state, summary }: Finish): void {
    this.world.log(`togreen ends: ${summary}`);
    if (state === 'green') this.oracle.claimsGreen((this.snapshot as Snapshot).pull.head);
  }

  private announce(wait: Wait): void {
    this.world.log(`togreen: ${[wait.summary, ...wait.needs].join(' | ')}`);
    this.oracle.beforeWaiting(wait);
    this.step = null;
  }

  /** The repository's watcher wakes the run within one poll of any change. */
  sleep(wait: Wait): void {
    const { world } = this;
    const { clock } = world;
    const ms = pauseFor(wait, clock.now, WATCHED, world.scenario.settings.wait);
    const end = clock.now + ms;
    const isStirred = () => this.isAwake || world.state !== this.view;
    if (!isStirred()) clock.pass(ms, isStirred);
    const delay = Math.min(end - clock.now, world.random.between(1, world.scenario.settings.wait.poll));
    if (!this.isAwake) clock.pass(delay, () => this.isAwake);
  }

  private backOff(setback: Setback): void {
    const { clock, scenario } = this.world;
    this.world.log(`${setback.action} failed: ${setback.message}`);
    const backoff = afterSetback(this.ledger, setback, clock.now, scenario.settings.wait);
    this.step = null;
    if (!this.isAwake) clock.pass((backoff.until ?? 0) - clock.now, () => this.isAwake);
  }

  private loseLedger(): void {
    this.restart(emptyLedger(), 'starts anew with an empty database');
    this.world.clock.pass(this.world.random.between(6 * SECOND, 30 * SECOND));
    // What people told the old run, or told no run at all, is gone with it.
    this.ledger = emptyLedger();
    this.oracle.ledgerWasLost();
  }

  private restart(ledger: Ledger, how: string): void {
    this.world.log(`the run ${how}`);
    this.ledger = ledger;
    this.snapshot = null;
    this.step = null;
  }
}
