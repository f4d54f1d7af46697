import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import {
  CancellationScope,
  ChildWorkflowCancellationType,
  condition,
  ParentClosePolicy,
  startChild,
} from '@temporalio/workflow';
import type { QueueActivities } from '../../activities/queues/index.js';
import { nameOf, workflowIdOf } from '../../core/pull-ref.js';
import {
  absorbBriefing,
  absorbHandOver,
  absorbSightings,
  absorbStart,
  absorbSurvey,
  absorbUptake,
  setRun,
} from '../../core/queues/absorb.js';
import { isLive, type Member } from '../../core/queues/group.js';
import type { Move } from '../../core/queues/plan.js';
import { cancel, type RunInput, type RunMemo, WORKFLOW_TYPE } from '../messages.js';
import { attempt } from '../perform.js';
import type { Group } from './group.js';
import { brief, release } from './messages.js';

/** How long a cancelled group stays to hear that its runs have stopped. They stop either way. */
const CANCEL_PATIENCE = '20s';

function call<Name extends keyof QueueActivities>(
  { charter, roster }: Group,
  name: Name,
  given: Parameters<QueueActivities[Name]>[1],
  summary: string,
): Promise<Awaited<ReturnType<QueueActivities[Name]>>> {
  return attempt(roster, name, [charter, given], summary);
}

export async function survey(group: Group): Promise<void> {
  const { charter, roster } = group;
  const askedAt = roster.clock;
  const open = roster.members.flatMap(({ pull }) => (pull.state === 'open' ? pull.number : []));
  const numbers = charter.shape.kind === 'stack' ? charter.shape.numbers : open;
  absorbSurvey(
    charter,
    roster,
    await call(group, 'listMembers', numbers, 'Reading the pull requests'),
    askedAt,
  );
}

export async function findRuns(group: Group): Promise<void> {
  const { roster } = group;
  const askedAt = roster.clock;
  const numbers = roster.members.flatMap(({ pull, run }) =>
    isLive(run) || (run && pull.state === 'open') ? pull.number : [],
  );
  if (numbers.length === 0) return;
  absorbSightings(
    roster,
    await call(group, 'findRuns', numbers, 'Looking after the runs'),
    group.id,
    askedAt,
  );
}

export async function makeMove(group: Group, move: Move): Promise<void> {
  const { member } = move;
  switch (move.kind) {
    case 'start':
      return start(group, member);
    case 'brief':
      absorbBriefing(member);
      await group.tell(member, brief, group.id, move.base);
      return;
    case 'dismiss':
      await dismiss(group, member);
      setRun(group.roster, member, null);
      return;
    case 'handOver': {
      const { number, head } = member.pull;
      await call(group, 'handOverFork', { number, head }, `Handing #${number} to a person`);
      absorbHandOver(group.roster, member, head);
      return;
    }
    case 'takeUp': {
      const { uptake } = move;
      const result = await call(group, 'takeUp', uptake, `Bringing ${uptake.base} into #${uptake.number}`);
      absorbUptake(group.roster, member, uptake, result);
      return;
    }
  }
}

/** Cancels the runs that the group started, and lets go of those that joined it. */
export async function dismissAll(group: Group): Promise<void> {
  // A run of ours may have been replaced by someone else's since the last look.
  await findRuns(group).catch(() => undefined);
  const live = group.roster.members.filter(({ run }) => isLive(run));
  const heard = await Promise.all(live.map((member) => dismiss(group, member)));
  const stopping = live.filter(({ run }, index) => run?.tie === 'started' && heard[index]);
  await condition(() => stopping.every(({ run }) => !isLive(run)), CANCEL_PATIENCE, {
    summary: 'Waiting for the runs to stop',
  });
}

function dismiss(group: Group, member: Member): Promise<boolean> {
  return member.run?.tie === 'started' ? group.tell(member, cancel) : group.tell(member, release, group.id);
}

async function start(group: Group, member: Member): Promise<void> {
  const { repo, settings } = group.charter;
  const { number, head, url, branch, base } = member.pull;
  const ref = { ...repo, number };
  const { maxRounds } = settings;
  const shown: RunMemo = {
    state: 'working',
    summary: 'starting',
    round: 0,
    maxRounds,
    head,
    url,
    branch,
    base,
  };
  const isNew = await CancellationScope.nonCancellable(() =>
    startChild(WORKFLOW_TYPE, {
      workflowId: workflowIdOf(ref),
      args: [{ ref, settings, coordinator: group.id } satisfies RunInput],
      staticSummary: `Drive ${nameOf(ref)} to green`,
      memo: { togreen: shown, coordinator: group.id },
      // Continue-as-new closes the parent, and the runs must outlive that.
      parentClosePolicy: ParentClosePolicy.ABANDON,
      cancellationType: ChildWorkflowCancellationType.ABANDON,
    }),
  ).then(
    () => true,
    (error: unknown) => {
      if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
      throw error;
    },
  );
  absorbStart(group.roster, member, isNew);
}
