import type { Check } from '../../core/ci/reading.js';
import { commitSubject } from '../../core/texts/commit.js';
import { reasonsToConfirm } from '../../core/triage/change.js';
import { recentReading } from '../context.js';
import { readFailure } from '../diagnose.js';
import { type Goal, needingApproval, type Assignment, UNSCORED } from './goal.js';

/** A matrix can fail a hundred times in the same way. */
const MOST_LOGS = 8;

export async function ciGoal({ context, order }: Assignment, start: string, failed: Check[]): Promise<Goal> {
  const reading = await recentReading(context, order.head);
  const checks = [];
  for (const check of failed.slice(0, MOST_LOGS)) {
    const failure = await readFailure(context, reading, check);
    checks.push({ name: check.name, log: 'log' in failure ? failure.log : failure.unavailable });
  }
  return {
    start,
    task: { task: 'fix_ci', checks, guidance: order.subjects[0]?.guidance },
    scope: (_tree, files) => Promise.resolve({ asked: files, connected: [], stray: [] }),
    doubt: (_tree, files, [change]) =>
      Promise.resolve(
        files.length === 0 ? `The agent changed nothing. It said: ${change?.summary ?? ''}` : null,
      ),
    score: (_id, change) =>
      needingApproval(UNSCORED, reasonsToConfirm(change, context.settings.protectedPaths)),
    subject: (summaries) => commitSubject(order.prefix, summaries, null),
  };
}
