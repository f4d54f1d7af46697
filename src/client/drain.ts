import { resolveRepository } from '../config/reference.js';
import { TogreenError } from '../core/errors.js';
import type { RepoRef } from '../core/pull-ref.js';
import { queueIdOf } from '../core/queues/group.js';
import type { GroupStatus } from '../core/queues/status.js';
import { ensureLabel } from '../github/labels.js';
import {
  agentCountOf,
  cancelGroup,
  type GroupAddress,
  type GroupOptions,
  startGroup,
  type StartedGroup,
} from './group.js';
import { preflightRepo } from './repo-preflight.js';
import type { Session } from './session.js';

export interface DrainOptions extends GroupOptions {
  /** Keeps the queue running when it is empty, so that it drives each pull request that gets the label later. */
  watch?: boolean;
}

export async function drain(
  session: Session,
  repository: string,
  options: DrainOptions,
): Promise<StartedGroup> {
  const repo = resolveRepository(repository, session.clientOptions.env);
  const agents = agentCountOf(options);
  const { github, settings, defaultBranch } = await preflightRepo(session, repo, {
    ...options.settings,
    gate: true,
  });
  await ensureLabel({ github, ref: repo, writeGapMs: settings.wait.write }, settings.labels.queue);
  const shape = { kind: 'queue', watch: options.watch ?? false, defaultBranch } as const;
  return startGroup(session, queueAddress(repo), { repo, settings, agents, shape });
}

export async function cancelDrain(session: Session, repository: string): Promise<GroupStatus> {
  const repo = resolveRepository(repository, session.clientOptions.env);
  const name = `${repo.owner}/${repo.repo}`;
  const status = await cancelGroup(session, queueAddress(repo));
  if (status) return status;
  throw new TogreenError(`No queue is under way for ${name}. \`togreen list\` shows the runs.`);
}

function queueAddress(repo: RepoRef): GroupAddress {
  const name = `${repo.owner}/${repo.repo}`;
  return { workflowId: queueIdOf(repo), repo, name: `queue of ${name}`, command: `togreen drain ${name}` };
}
