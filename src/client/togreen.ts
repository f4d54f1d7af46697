import type { Tier } from '../core/finding.js';
import type { GroupStatus } from '../core/queues/status.js';
import type { Decision } from '../core/run/decisions.js';
import type { RunStatus } from '../core/run/status.js';
import { FINISHED } from '../core/run/step.js';
import type { CheckResult } from '../inspect/check.js';
import type { Recording } from '../inspect/recording.js';
import type { TriageResult } from '../inspect/triage.js';
import type { WhyResult } from '../inspect/why.js';
import * as messages from '../workflows/messages.js';
import { unpackPatch } from '../workspace/packed-patch.js';
import type { DrainOptions } from './drain.js';
import type { GroupOptions, StartedGroup } from './group.js';
import type { Started } from './drive.js';
import { follow, FOLLOW_PATIENCE_MS } from './follow.js';
import type { PullName, Surroundings, WithSettings } from './options.js';
import type { Published, PublishOptions } from './publish.js';
import type { Reviewed, ReviewOptions } from './review.js';
import type { ListedRun } from './runs.js';
import { Session } from './session.js';

/** Everything that togreen can be asked. */
export class Togreen {
  readonly #session: Session;

  constructor(surroundings: Surroundings) {
    this.#session = new Session(surroundings);
  }

  /** The reviewers' verdict at the head, less settled findings. `record` adds a redacted snapshot for a bug report. */
  async check(
    pull?: PullName,
    options: WithSettings & { record?: boolean } = {},
  ): Promise<CheckResult & { recording?: Recording }> {
    const ref = await this.#session.resolve(pull);
    return (await this.#session.openReader()).check(ref, options);
  }

  async triage(pull?: PullName, options: WithSettings = {}): Promise<TriageResult> {
    const ref = await this.#session.resolve(pull);
    return (await this.#session.openReader()).triage(ref, options);
  }

  async why(pull?: PullName): Promise<WhyResult> {
    const ref = await this.#session.resolve(pull);
    return (await this.#session.openReader()).why(ref);
  }

  /** Starts the run, or joins the one under way, and returns at once. `follow` watches it. */
  async drive(pull?: PullName, options: WithSettings = {}): Promise<Started> {
    return (await import('./drive.js')).drive(this.#session, pull, options);
  }

  /** Yields the status whenever it changes, until the run ends. */
  async *follow(pull?: PullName): AsyncGenerator<RunStatus> {
    const ref = await this.#session.resolve(pull);
    yield* follow(
      this.#session,
      (runs) => runs.status(ref, FOLLOW_PATIENCE_MS),
      ({ state }) => FINISHED.includes(state),
    );
  }

  /** Runs the review gate on the head, and posts its verdict and label. */
  async review(pull?: PullName, options: ReviewOptions = {}): Promise<Reviewed> {
    return (await import('./review.js')).review(this.#session, pull, options);
  }

  /** Pushes the current branch and opens or updates its pull request. */
  async publish(options: PublishOptions = {}): Promise<Published> {
    return (await import('./publish.js')).publish(this.#session, options);
  }

  /** Starts or joins the queue of a repository's labelled pull requests. */
  async drain(repository: string, options: DrainOptions = {}): Promise<StartedGroup> {
    return (await import('./drain.js')).drain(this.#session, repository, options);
  }

  /** Starts or joins the work on the stack that a pull request is in. */
  async stack(pull?: PullName, options: GroupOptions = {}): Promise<StartedGroup> {
    return (await import('./stack.js')).stack(this.#session, pull, options);
  }

  async cancelDrain(repository: string): Promise<GroupStatus> {
    return (await import('./drain.js')).cancelDrain(this.#session, repository);
  }

  async cancelStack(pull?: PullName): Promise<GroupStatus> {
    return (await import('./stack.js')).cancelStack(this.#session, pull);
  }

  async status(pull?: PullName): Promise<RunStatus> {
    const ref = await this.#session.resolve(pull);
    return (await this.#session.openRuns()).status(ref);
  }

  async list(): Promise<ListedRun[]> {
    return (await this.#session.openRuns()).list();
  }

  /** The diff that a finding's `digest` names, or null if it waits no longer. */
  async diff(pull: PullName, digest: string): Promise<string | null> {
    const patch = await this.#session.steer(pull, (handle) => handle.query(messages.patch, digest));
    return patch === null ? null : unpackPatch(patch).toString();
  }

  /** `<id>@<digest>` approves only that very diff. Like the next four, it returns the ids that it touched. */
  approve(pull: PullName, findings: string[] | 'all'): Promise<string[]> {
    return this.#decide(pull, { verb: 'approve', findings });
  }

  reject(pull: PullName, findings: string[], { reason }: { reason?: string } = {}): Promise<string[]> {
    return this.#decide(pull, { verb: 'reject', findings, reason: unlessBlank(reason) });
  }

  done(pull: PullName, findings: string[], { reason }: { reason?: string } = {}): Promise<string[]> {
    return this.#decide(pull, { verb: 'done', findings, reason: unlessBlank(reason) });
  }

  retry(pull: PullName, finding: string, { guidance }: { guidance?: string } = {}): Promise<string[]> {
    return this.#decide(pull, { verb: 'retry', findings: [finding], guidance: unlessBlank(guidance) });
  }

  retier(
    pull: PullName,
    finding: string,
    tier: Tier,
    { guidance }: { guidance?: string } = {},
  ): Promise<string[]> {
    return this.#decide(pull, { verb: 'retier', findings: [finding], tier, guidance: unlessBlank(guidance) });
  }

  async cap(pull: PullName, maxRounds: number): Promise<void> {
    await this.#session.steer(pull, (handle) =>
      handle.executeUpdate(messages.raiseCap, { args: [maxRounds] }),
    );
  }

  nudge(pull?: PullName): Promise<void> {
    return this.#session.steer(pull, (handle) => handle.signal(messages.nudge));
  }

  pause(pull?: PullName): Promise<void> {
    return this.#session.steer(pull, (handle) => handle.signal(messages.pause));
  }

  resume(pull?: PullName): Promise<void> {
    return this.#session.steer(pull, (handle) => handle.signal(messages.resume));
  }

  /** Waits a little for the run to stop. The cancellation holds even if no worker is there yet. */
  async cancel(pull?: PullName): Promise<void> {
    const ref = await this.#session.resolve(pull);
    const runs = await this.#session.openRuns();
    await runs.steer(ref, (handle) => handle.signal(messages.cancel));
    await runs.untilClosed(ref).catch(() => undefined);
  }

  /** Lets go of the connection. Runs go on. */
  close(): Promise<void> {
    return this.#session.close();
  }

  #decide(pull: PullName, decision: Decision): Promise<string[]> {
    return this.#session.steer(pull, (handle) => handle.executeUpdate(messages.decide, { args: [decision] }));
  }
}

function unlessBlank(text: string | undefined): string | undefined {
  return text?.trim() === '' ? undefined : text;
}
