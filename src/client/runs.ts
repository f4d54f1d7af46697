import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, WorkflowHandle } from '@temporalio/client';
import { messageOf, PassingError, TogreenError } from '../core/errors.js';
import { nameOf, type PullRef, taskQueueOf, workflowIdOf } from '../core/pull-ref.js';
import { emptyLedger } from '../core/run/ledger.js';
import { type Activity, type RunStatus, statusOf } from '../core/run/status.js';
import { FINISHED, RUN_STATES } from '../core/run/step.js';
import type { Settings } from '../core/settings.js';
import { connectTemporal, type Temporal } from '../service/connect.js';
import { sdk } from '../service/sdk.js';
import * as messages from '../workflows/messages.js';
import type { Surroundings } from './options.js';

export interface ListedRun extends messages.RunMemo {
  /** `owner/repo#12` */
  pull: string;
  workflowId: string;
}

const PATIENCE_MS = 15_000;
const MOST_FINISHED_LISTED = 200;

export class NoRunError extends TogreenError {
  constructor(ref: PullRef) {
    super(`No run is under way for ${nameOf(ref)}. Start one with \`togreen drive ${nameOf(ref)}\`.`);
  }
}

/** The verbs that need Temporal and no GitHub. */
export class Runs {
  private constructor(readonly temporal: Temporal | null) {}

  /** @param start whether to create the embedded service in a home that never had one */
  static async open({ env, onProgress }: Surroundings, start: boolean): Promise<Runs> {
    return new Runs(await connectTemporal(env, { start, worker: true, onProgress }));
  }

  get exists(): boolean {
    return this.temporal !== null;
  }

  uiUrl(ref: PullRef): string | null {
    return this.temporal?.uiUrl(workflowIdOf(ref)) ?? null;
  }

  /** Returns the status that the run starts with, or null if one is under way already. */
  async start(ref: PullRef, settings: Settings, head: string): Promise<RunStatus | null> {
    const activity: Activity = { state: 'working', summary: 'starting', needs: [] };
    const status = { ...statusOf(emptyLedger(), null, settings, activity), head };
    try {
      await this.temporal?.client.workflow.start(messages.WORKFLOW_TYPE, {
        workflowId: workflowIdOf(ref),
        taskQueue: taskQueueOf(ref.host),
        args: [{ ref, settings } satisfies messages.RunInput],
        ...messages.introductionOf(ref),
        memo: { togreen: messages.memoOf(status) },
      });
      return status;
    } catch (error) {
      if (error instanceof sdk.WorkflowExecutionAlreadyStartedError) return null;
      throw explained(error, ref);
    }
  }

  status(ref: PullRef, patienceMs = PATIENCE_MS): Promise<RunStatus> {
    return this.with(ref, patienceMs, async (handle) => {
      const { name } = (await handle.describe()).status;
      // A run that has ended needs no worker to tell how.
      if (name === 'COMPLETED') return (await handle.result()) as RunStatus;
      const status = await handle.query(messages.status);
      if (name === 'RUNNING' || name === 'CONTINUED_AS_NEW' || FINISHED.includes(status.state)) return status;
      const ending = stopped(status, name);
      return { ...ending, headline: ending.summary, needs: [] };
    });
  }

  async untilClosed(ref: PullRef): Promise<void> {
    await this.with(ref, PATIENCE_MS, async (handle) => {
      while ((await handle.describe()).status.name === 'RUNNING') await sleep(50);
    });
  }

  /** For a run that is under way. */
  steer<Result>(ref: PullRef, action: (handle: WorkflowHandle) => Promise<Result>): Promise<Result> {
    return this.with(ref, PATIENCE_MS, action);
  }

  /** Those that need a person come first. */
  async list(): Promise<ListedRun[]> {
    if (!this.temporal) return [];
    const runs = await listRuns(this.temporal.client).catch((error: unknown) => {
      throw unreached(error);
    });
    return runs.sort((one, other) => RUN_STATES.indexOf(one.state) - RUN_STATES.indexOf(other.state));
  }

  async close(): Promise<void> {
    await this.temporal?.close();
  }

  private async with<Result>(
    ref: PullRef,
    patienceMs: number,
    action: (handle: WorkflowHandle) => Promise<Result>,
  ): Promise<Result> {
    if (!this.temporal) throw new NoRunError(ref);
    const { client } = this.temporal;
    try {
      return await client.withDeadline(Date.now() + patienceMs, () =>
        action(client.workflow.getHandle(workflowIdOf(ref))),
      );
    } catch (error) {
      throw explained(error, ref);
    }
  }
}

async function listRuns(client: Client): Promise<ListedRun[]> {
  const runs = new Map<string, ListedRun>();
  const query = `WorkflowType = '${messages.WORKFLOW_TYPE}' AND ExecutionStatus != 'ContinuedAsNew'`;
  // Temporal lists running executions first, then the newest.
  let finished = 0;
  for await (const { workflowId, status, memo } of client.workflow.list({ query })) {
    const shown = memo?.togreen as messages.RunMemo | undefined;
    if (runs.has(workflowId) || !shown) continue;
    if (status.name !== 'RUNNING' && ++finished > MOST_FINISHED_LISTED) break;
    const [owner, repo, number] = workflowId.split('/').slice(-3);
    const state = status.name === 'RUNNING' ? shown : stopped(shown, status.name);
    runs.set(workflowId, { pull: `${owner ?? ''}/${repo ?? ''}#${number ?? ''}`, workflowId, ...state });
  }
  return [...runs.values()];
}

/** A run that was terminated never got to say so itself. */
function stopped<Shown extends messages.RunMemo>(shown: Shown, how: string): Shown {
  if (FINISHED.includes(shown.state)) return shown;
  return { ...shown, state: 'cancelled', summary: `${how.toLowerCase().replace('_', ' ')} in Temporal` };
}

function explained(error: unknown, ref: PullRef): Error {
  if (error instanceof TogreenError) return error;
  if (error instanceof sdk.WorkflowNotFoundError) return new NoRunError(ref);
  if (error instanceof sdk.WorkflowUpdateFailedError) return new TogreenError(messageOf(error.cause));
  return unanswered(error, nameOf(ref));
}

export function unanswered(error: unknown, name: string): PassingError {
  const isUnanswered =
    error instanceof sdk.WorkflowUpdateRPCTimeoutOrCancelledError ||
    sdk.isGrpcDeadlineError(error) ||
    sdk.isGrpcCancelledError(error) ||
    /no poller/i.test(messageOf((error as Error).cause));
  return isUnanswered
    ? new PassingError(`No worker answers for ${name}. Start one with \`togreen worker\`.`)
    : unreached(error);
}

function unreached(error: unknown): PassingError {
  return new PassingError(
    `Temporal does not answer (${messageOf((error as Error).cause ?? error)}). Run \`togreen doctor\`.`,
  );
}
