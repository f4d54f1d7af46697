import { resolveRepository } from '../config/reference.js';
import { TogreenError } from '../core/errors.js';
import { queueIdOf } from '../core/queues/group.js';
import type { GroupStatus } from '../core/queues/status.js';
import { ensureLabel } from '../github/labels.js';
import { agentsOf, cancelGroup, type GroupOptions, startGroup, type StartedGroup } from './group.js';
import { readGround } from './ground.js';
import type { Session } from './session.js';

export interface DrainOptions extends GroupOptions {
  /** Goes on when the queue is empty, and takes up each pull request that gets the label. */
  watch?: boolean;
}

export async function drain(
  session: Session,
  repository: string,
  options: DrainOptions,
): Promise<StartedGroup> {
  const repo = resolveRepository(repository, session.surroundings.env);
  const agents = agentsOf(options);
  const { github, settings, defaultBranch } = await readGround(session, repo, {
    ...options.settings,
    gate: true,
  });
  await ensureLabel({ github, ref: repo, writeGapMs: settings.wait.write }, settings.labels.queue);
  const shape = { kind: 'queue', watch: options.watch ?? false, defaultBranch } as const;
  return startGroup(session, queueIdOf(repo), { repo, settings, agents, shape });
}

export async function cancelDrain(session: Session, repository: string): Promise<GroupStatus> {
  const repo = resolveRepository(repository, session.surroundings.env);
  const name = `${repo.owner}/${repo.repo}`;
  const status = await cancelGroup(session, queueIdOf(repo), `the queue of ${name}`);
  if (status) return status;
  throw new TogreenError(`No queue is under way for ${name}. \`togreen list\` shows the runs.`);
}
