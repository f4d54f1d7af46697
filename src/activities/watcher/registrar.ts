import type { Client } from '@temporalio/client';
import { type RepoRef, taskQueueOf } from '../../core/pull-ref.js';
import type { Registration } from '../../core/watcher/watchlist.js';
import { readHealth } from '../../queries/workflow-health.js';
import * as messages from '../../workflows/watcher/messages.js';

const CALL_TIMEOUT_MS = 30_000;
/**
 * A busy worker can let a workflow task time out, but a watcher whose task has failed more often than this is stuck.
 */
const MOST_ATTEMPTS = 3;

interface PendingCall {
  registrations: Registration[];
  watchedCount: Promise<number>;
  isSent: boolean;
}

/**
 * Registers runs with their watcher, in batches. Temporal handles the calls to one workflow one by one, so a hundred
 * calls at once would time out, and those runs would add to the load by polling. Registrations that arrive during a
 * call are therefore sent together in the next one.
 */
export class WatcherRegistrar {
  private readonly pendingCalls = new Map<string, PendingCall>();

  /** Returns how many runs the watcher has, or 0 if it is stopping or stuck. */
  register(client: Client, repo: RepoRef, registration: Registration): Promise<number> {
    const id = messages.watcherIdOf(repo);
    const last = this.pendingCalls.get(id);
    if (last && !last.isSent) {
      last.registrations.push(registration);
      return last.watchedCount;
    }
    const sendNow = async (): Promise<number> => {
      call.isSent = true;
      try {
        return await client.withDeadline(Date.now() + CALL_TIMEOUT_MS, () =>
          send(client, repo, call.registrations),
        );
      } finally {
        if (this.pendingCalls.get(id) === call) this.pendingCalls.delete(id);
      }
    };
    const ahead: Promise<unknown> = last?.watchedCount ?? Promise.resolve();
    const call: PendingCall = {
      registrations: [registration],
      watchedCount: ahead.then(sendNow, sendNow),
      isSent: false,
    };
    this.pendingCalls.set(id, call);
    return call.watchedCount;
  }
}

async function send(client: Client, repo: RepoRef, registrations: Registration[]): Promise<number> {
  const handle = await client.workflow.signalWithStart(messages.WATCHER_TYPE, {
    workflowId: messages.watcherIdOf(repo),
    taskQueue: taskQueueOf(repo.host),
    args: [{ repo } satisfies messages.WatcherInput],
    staticSummary: `Watch ${repo.owner}/${repo.repo} for its runs`,
    signal: messages.register,
    signalArgs: registrations,
  });
  const { memo, raw } = await handle.describe();
  const attempt = raw.pendingWorkflowTask?.attempt ?? 1;
  if (attempt > 1 && (await terminateIfStuck(client, handle.workflowId))) return 0;
  const { watched = registrations.length } = (memo ?? {}) as Partial<messages.WatcherMemo>;
  return attempt > MOST_ATTEMPTS ? 0 : watched;
}

/** A watcher holds nothing that its runs do not send again, and the next run to register starts a new one. */
async function terminateIfStuck(client: Client, workflowId: string): Promise<boolean> {
  const { description, isRunning, stuckOn } = await readHealth(client, workflowId);
  if (!isRunning || !stuckOn) return false;
  await client.workflow.getHandle(workflowId, description.runId).terminate(stuckOn.message);
  return true;
}
