import type { Actor } from '../core/facts.js';
import { workflowIdOf } from '../core/pull-ref.js';
import type { Job } from '../core/run/actions.js';
import type { Reading } from '../core/take-snapshot.js';
import type { PullContext } from '../github/client.js';
import { recentBotActors } from '../github/repository.js';
import type { Access } from '../inspect/access.js';
import { interpret, readPull } from '../inspect/read.js';
import { readSecondIdentity } from '../inspect/second-identity.js';
import type { Memory } from './memory.js';

/** What one activity works with. */
export interface Context extends Job {
  access: Access;
  pull: PullContext;
  memory: Memory;
  signal: AbortSignal;
  /** By default the pull request's number. */
  worktreeName?: string;
}

export function repoKey({ ref }: Context): string {
  return `${ref.owner}/${ref.repo}`.toLowerCase();
}

export async function readAfresh(context: Context): Promise<Reading> {
  const { access, pull, settings, memory, ref } = context;
  const [facts, recent, second] = await Promise.all([
    readPull(access, pull),
    recentActors(context),
    memory.secondIdentity.obtain('', () => readSecondIdentity(access, pull)),
  ]);
  const reading = interpret({ ...facts, secondIdentity: second ?? undefined }, settings, recent);
  memory.readings.set(workflowIdOf(ref), reading);
  return reading;
}

/** Raw texts stay out of history. The worker that observed still has them; any other reads them again. */
export async function recentReading(context: Context, head: string): Promise<Reading> {
  const known = context.memory.readings.get(workflowIdOf(context.ref));
  return known?.facts.pull.head === head ? known : readAfresh(context);
}

async function recentActors(context: Context): Promise<Actor[]> {
  if (context.settings.reviewers !== 'auto') return [];
  return context.memory.actors.obtain(repoKey(context), () => recentBotActors(context.pull));
}
