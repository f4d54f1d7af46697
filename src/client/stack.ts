import { TogreenError } from '../core/errors.js';
import { nameOf, type PullRef } from '../core/pull-ref.js';
import { stackIdOf } from '../core/queues/group.js';
import type { GroupStatus } from '../core/queues/status.js';
import { findStack } from '../github/find-stack.js';
import { memberRefusals } from '../inspect/member-refusals.js';
import { WORKFLOW_TYPES } from '../workflows/queues/messages.js';
import { agentsOf, cancelGroup, type GroupOptions, reach, startGroup, type StartedGroup } from './group.js';
import { readGround } from './ground.js';
import type { PullName } from './options.js';
import type { Session } from './session.js';

export async function stack(session: Session, pull: PullName, options: GroupOptions): Promise<StartedGroup> {
  const agents = agentsOf(options);
  const ref = await session.resolve(pull);
  const repo = { host: ref.host, owner: ref.owner, repo: ref.repo };
  const { github, settings, viewer, defaultBranch } = await readGround(session, repo, options.settings ?? {});
  const { pulls, isNative } = await findStack({ github, ref }, defaultBranch);
  const [refusal] = (await memberRefusals({ github, ref: repo }, pulls, viewer, settings)).values();
  if (refusal) throw new TogreenError(refusal);
  const [lowest] = pulls;
  const numbers = pulls.map((member) => member.number);
  const workflowId = (await stackUnderWay(session, ref, numbers)) ?? stackIdOf(repo, lowest.number);
  const shape = { kind: 'stack', numbers, trunk: lowest.base, isNative } as const;
  return startGroup(session, workflowId, { repo, settings, agents, shape });
}

export async function cancelStack(session: Session, pull: PullName): Promise<GroupStatus> {
  const ref = await session.resolve(pull);
  const workflowId = await stackUnderWay(session, ref, [ref.number]);
  const status = workflowId && (await cancelGroup(session, workflowId, `the stack of ${nameOf(ref)}`));
  if (status) return status;
  throw new TogreenError(`No stack with ${nameOf(ref)} is under way. \`togreen list\` shows the runs.`);
}

/** A stack's id names the pull request that was lowest at its start, which may have landed since. */
async function stackUnderWay(session: Session, ref: PullRef, numbers: number[]): Promise<string | null> {
  const runs = await session.openRuns();
  if (!runs.exists) return null;
  return reach(runs, `the stack of ${nameOf(ref)}`, async (client) => {
    const query = `WorkflowType = '${WORKFLOW_TYPES.stack}' AND ExecutionStatus = 'Running'`;
    for await (const { workflowId, memo } of client.workflow.list({ query })) {
      const members = (memo?.numbers ?? []) as number[];
      const isHere = workflowId === stackIdOf(ref, members[0] ?? 0);
      if (isHere && numbers.some((number) => members.includes(number))) return workflowId;
    }
    return null;
  });
}
