import { ApplicationFailure, CancelledFailure, Context as Activity } from '@temporalio/activity';
import { messageOf, ObstructedError, PassingError } from '../core/errors.js';
import { type RepoRef, workflowIdOf } from '../core/pull-ref.js';
import { redact } from '../core/redact.js';
import type { Job } from '../core/run/actions.js';
import type { Setback } from '../core/run/setbacks.js';
import { oneLine } from '../core/words.js';
import type { Access, AccessTo } from '../inspect/access.js';
import type { Context } from './context.js';
import { Memory } from './memory.js';

const HEARTBEAT_MS = 1000;

/** What every activity needs around it: heartbeats, cancellation, turns, and errors that a workflow can sort. */
export class Harness {
  readonly memory = new Memory();
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(private readonly accessTo: AccessTo) {}

  /** An activity for one pull request. */
  wrap<Given, Result>(action: (context: Context, given: Given) => Promise<Result>) {
    return (job: Job, given: Given): Promise<Result> =>
      this.run(job.ref, (access, signal) => {
        const pull = { github: access.github, ref: job.ref, signal, writeGapMs: job.settings.wait.write };
        return this.inTurn(workflowIdOf(job.ref), () =>
          action({ ...job, access, memory: this.memory, pull, signal }, given),
        );
      });
  }

  /** The body of any activity in a repository. */
  async run<Result>(
    repo: RepoRef,
    work: (access: Access, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const activity = Activity.current();
    const signal = activity.cancellationSignal;
    const heartbeat = setInterval(() => activity.heartbeat(), HEARTBEAT_MS);
    let access: Access | undefined;
    try {
      access = await this.accessTo(repo);
      return await work(access, signal);
    } catch (error) {
      throw signal.aborted ? new CancelledFailure('The step was stopped.') : failureOf(error, access);
    } finally {
      clearInterval(heartbeat);
    }
  }

  /** After a laptop's sleep, Temporal has given up on an activity that is still running here. The next one waits for it. */
  private async inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.turns.get(key) ?? Promise.resolve()).then(work, work);
    this.turns.set(key, turn);
    try {
      return await turn;
    } finally {
      if (this.turns.get(key) === turn) this.turns.delete(key);
    }
  }
}

/** Only the message goes on: an error object may hold the request that carried the token. */
function failureOf(error: unknown, access: Access | undefined): ApplicationFailure {
  const isPassing = error instanceof PassingError;
  const type: Setback['kind'] =
    error instanceof ObstructedError ? 'obstructed' : isPassing ? 'passing' : 'structural';
  const message = oneLine(redact(messageOf(error), access ? [access.token] : []), 1500);
  return ApplicationFailure.create({
    type,
    message,
    nonRetryable: true,
    details: [isPassing ? error.retryAt : null],
  });
}
