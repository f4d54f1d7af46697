import type { WorkflowHandle } from '@temporalio/client';
import type { UpdateDefinition } from '@temporalio/common';
import { messageOf } from '../core/errors.js';

const MOST_TRIES = 5;

/**
 * Sends an update and returns its answer. If a signal arrives while a run continues as new, Temporal discards that
 * workflow task and the update in it. Such an update has had no effect, so it is sent again.
 */
export async function sendUpdate<Answer, Argument>(
  handle: WorkflowHandle,
  update: UpdateDefinition<Answer, [Argument]>,
  argument: Argument,
): Promise<Answer> {
  for (let tries = 1; ; tries++) {
    try {
      return await handle.executeUpdate(update, { args: [argument] });
    } catch (error) {
      const wasDiscarded = messageOf((error as Error).cause).includes('unexpected workflow task failure');
      if (!wasDiscarded || tries === MOST_TRIES) throw error;
    }
  }
}
