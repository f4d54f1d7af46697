import type { PaidResult } from '../../src/core/run/actions.js';
import { type Caller, isReusable, type Receipt, totalAfter, uncounted } from '../../src/core/run/receipts.js';
import type { Act } from '../../src/core/run/step.js';
import type { Oracle } from './oracle.js';
import type { World } from './world.js';

/** What the agent is asked, without the run's own counters. */
function questionOf({ action, given }: Act): string {
  const unseen = ['budgetLeftUsd', 'revision', 'preparedAt', 'key'];
  return JSON.stringify([action, given], (name, value) => (unseen.includes(name) ? undefined : value));
}

/** The worker's receipts, in memory. Whether one is used, and what is counted, is up to the real rules. */
export class Receipts {
  total = 0;
  private readonly kept = new Map<string, Receipt>();
  private lastQuestion = '';

  constructor(
    private readonly world: World,
    private readonly oracle: Oracle,
  ) {}

  once(step: Act, caller: Caller, call: () => unknown): unknown {
    const question = (this.lastQuestion = questionOf(step));
    const earlier = this.kept.get(question);
    const isKept = earlier !== undefined && isReusable(earlier, caller);
    const result = isKept ? earlier.result : (call() as PaidResult<unknown>);
    if (isKept) {
      this.world.log('a receipt has the answer');
    } else {
      this.oracle.paysAgent(question, result);
      this.total = totalAfter(this.total, caller, result.costUsd);
    }
    // The agent was never started if the worker lacks the tree below the fix.
    if ((result.kind as string) !== 'stack_lost')
      this.kept.set(question, { startedAt: caller.startedAt, call: caller.call, result });
    return { ...structuredClone(result), costUsd: uncounted(this.total, caller) };
  }

  delivered(): void {
    this.oracle.heardAgent(this.lastQuestion);
  }
}
