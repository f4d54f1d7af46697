import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import { z } from 'zod';
import type { Session } from '../client/session.js';
import { messageOf, PassingError } from '../core/errors.js';
import { idPrefixOf, type PullRef, type RepoRef, workflowIdOf } from '../core/pull-ref.js';
import { RUN_STATES } from '../core/run/step.js';
import * as messages from '../workflows/messages.js';

const PATIENCE_MS = 5000;
const PAGE_SIZE = 1000;

const memo = z.object({
  state: z.enum(RUN_STATES),
  head: z.string().nullish(),
  branch: z.string().nullish(),
  base: z.string().nullish(),
});

export type LiveRun = z.infer<typeof memo> & { number: number };

/** What the server asks of Temporal itself. None of it needs a worker. */
export class LiveRuns {
  constructor(
    private readonly session: Session,
    private readonly onUnanswered: () => void,
  ) {}

  /** False if the pull request has no run. */
  nudge(ref: PullRef): Promise<boolean> {
    return this.#ask(async (client) => {
      try {
        await client.workflow.getHandle(workflowIdOf(ref)).signal(messages.nudge, { quiet: true });
        return true;
      } catch (error) {
        if (error instanceof WorkflowNotFoundError) return false;
        throw error;
      }
    });
  }

  /** The runs under way, in one repository or in all. Temporal's list lags behind them a little. */
  list(repo?: RepoRef): Promise<LiveRun[]> {
    const terms = [`WorkflowType = '${messages.WORKFLOW_TYPE}'`, "ExecutionStatus = 'Running'"];
    if (repo) terms.push(`WorkflowId STARTS_WITH '${idPrefixOf(repo)}'`);
    return this.#ask(async (client) => {
      const runs: LiveRun[] = [];
      for await (const run of client.workflow.list({ query: terms.join(' AND '), pageSize: PAGE_SIZE })) {
        const shown = memo.safeParse(run.memo?.togreen).data;
        if (shown) runs.push({ ...shown, number: Number(run.workflowId.split('/').at(-1)) });
      }
      return runs;
    });
  }

  async ping(): Promise<void> {
    await this.#ask((client) => client.workflowService.getSystemInfo({}));
  }

  async #ask<Result>(question: (client: Client) => Promise<Result>): Promise<Result> {
    try {
      const { temporal } = await this.session.openRuns(true);
      if (!temporal) throw new Error('it is not started');
      const { client } = temporal;
      return await client.withDeadline(Date.now() + PATIENCE_MS, () => question(client));
    } catch (error) {
      this.onUnanswered();
      throw new PassingError(`Temporal does not answer (${messageOf((error as Error).cause ?? error)}).`);
    }
  }
}
