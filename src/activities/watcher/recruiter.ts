import type { Client } from '@temporalio/client';
import { type RepoRef, taskQueueOf } from '../../core/pull-ref.js';
import type { Enlistment } from '../../core/watcher/roster.js';
import * as messages from '../../workflows/watcher/messages.js';

const PATIENCE_MS = 30_000;
/** A busy worker can let a task time out. One that fails this often has a fault. */
const MOST_ATTEMPTS = 3;

interface Party {
  enlistments: Enlistment[];
  joined: Promise<number>;
  hasLeft: boolean;
}

/**
 * Temporal serves the calls to one workflow one by one. If a hundred runs called at once they would time out, fall
 * back to polling and add to the load. So those that come while a call is under way go together in the next.
 */
export class Recruiter {
  private readonly parties = new Map<string, Party>();

  /** Returns how many runs the watcher has, or 0 if it is stopping or stuck. */
  join(client: Client, repo: RepoRef, enlistment: Enlistment): Promise<number> {
    const id = messages.watcherIdOf(repo);
    const last = this.parties.get(id);
    if (last && !last.hasLeft) {
      last.enlistments.push(enlistment);
      return last.joined;
    }
    const leave = async (): Promise<number> => {
      party.hasLeft = true;
      try {
        return await client.withDeadline(Date.now() + PATIENCE_MS, () =>
          send(client, repo, party.enlistments),
        );
      } finally {
        if (this.parties.get(id) === party) this.parties.delete(id);
      }
    };
    const ahead: Promise<unknown> = last?.joined ?? Promise.resolve();
    const party: Party = { enlistments: [enlistment], joined: ahead.then(leave, leave), hasLeft: false };
    this.parties.set(id, party);
    return party.joined;
  }
}

async function send(client: Client, repo: RepoRef, enlistments: Enlistment[]): Promise<number> {
  const handle = await client.workflow.signalWithStart(messages.WATCHER_TYPE, {
    workflowId: messages.watcherIdOf(repo),
    taskQueue: taskQueueOf(repo.host),
    args: [{ repo } satisfies messages.WatcherInput],
    staticSummary: `Watch ${repo.owner}/${repo.repo} for its runs`,
    signal: messages.enlist,
    signalArgs: enlistments,
  });
  const { memo, raw } = await handle.describe();
  const { watched = enlistments.length } = (memo ?? {}) as Partial<messages.WatcherMemo>;
  return (raw.pendingWorkflowTask?.attempt ?? 1) > MOST_ATTEMPTS ? 0 : watched;
}
