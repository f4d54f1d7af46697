import type { Diagnosis } from '../../core/pull/ci/cause.js';
import type { Check, CheckRow } from '../../core/pull/ci/checks.js';
import { ciResultsOf } from '../../core/pull/ci/table.js';
import type { PullReading } from '../../core/pull/take-snapshot.js';
import { baseCommitsTestedWith } from '../../git/ancestry.js';
import { readChecks } from '../../github/checks.js';
import { ExpiringCache } from '../../github/expiring-cache.js';
import { Checkout } from '../checkout.js';
import type { Context } from '../context.js';

/** Tells from the base branch's own checks whether a failure comes from there. */
export class BaseChecks {
  readonly #checks = new ExpiringCache<CheckRow[]>({ max: 10 });
  #tested: Promise<string[]> | undefined;

  constructor(
    private readonly context: Context,
    private readonly reading: PullReading,
  ) {}

  async blame(failed: Check): Promise<Diagnosis | null> {
    const { baseTip } = this.reading.facts.pull;
    if (baseTip === null) return null;
    if (await this.failsOn(baseTip, failed)) return { kind: 'base_too' };
    const onTip = await this.on(baseTip);
    const hasPassed = this.counterparts(failed, onTip).some(({ state }) => state === 'passed');
    const isRunning = onTip.some(({ state }) => state === 'pending');

    for (const sha of await this.testedWith(baseTip)) {
      if (!(await this.failsOn(sha, failed))) continue;
      if (hasPassed) return { kind: 'base_mended' };
      // The newest commit of the base may have fixed it, and its checks will tell.
      const isAboutToRun = onTip.length === 0;
      return { kind: 'base_too', ...((isRunning || isAboutToRun) && { basePendingAt: Date.now() }) };
    }
    return null;
  }

  private async failsOn(sha: string, failed: Check): Promise<boolean> {
    return this.counterparts(failed, await this.on(sha)).some(
      (check) => check.state === 'failed' && check.conclusion !== 'cancelled',
    );
  }

  /** Another workflow's job of the same name stands in only where the base does not run this workflow. */
  private counterparts({ name, run }: Check, onBase: CheckRow[]): CheckRow[] {
    const own = this.reading.facts.workflowRuns.find(({ id }) => id === run?.id);
    const ofWorkflow = onBase.filter(({ workflowRun }) => own && workflowRun?.path === own.path);
    return (ofWorkflow.length > 0 ? ofWorkflow : onBase).filter((check) => check.name === name);
  }

  private on(sha: string): Promise<CheckRow[]> {
    return this.#checks.obtain(sha, async () =>
      ciResultsOf(this.reading, await readChecks(this.context.pull, sha)),
    );
  }

  private testedWith(baseTip: string): Promise<string[]> {
    const { head, pushedAt } = this.reading.facts.pull;
    return (this.#tested ??= Checkout.open(this.context).then(async ({ clone }) => {
      for (const sha of [head, baseTip]) await clone.fetch(sha);
      return baseCommitsTestedWith(clone.git, { head, baseTip, pushedAt });
    }));
  }
}
