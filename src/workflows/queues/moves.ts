import { WorkflowExecutionAlreadyStartedError } from '@temporalio/common';
import {
  CancellationScope,
  ChildWorkflowCancellationType,
  condition,
  ParentClosePolicy,
  startChild,
} from '@temporalio/workflow';
import { workflowIdOf } from '../../core/pull-ref.js';
import {
  absorbBriefing,
  absorbHandOver,
  absorbStart,
  absorbUptake,
  setRun,
} from '../../core/queues/absorb.js';
import { isLive, type Member, type Uptake } from '../../core/queues/group.js';
import { placeOf } from '../../core/queues/place.js';
import type { Move } from '../../core/queues/plan.js';
import { cancel, introductionOf, type RunInput, type RunMemo, WORKFLOW_TYPE } from '../messages.js';
import type { Group } from './group.js';
import { findRuns } from './looks.js';
import { brief, release } from './messages.js';

/** How long a cancelled group stays to hear that its runs have stopped. They stop either way. */
const CANCEL_PATIENCE = '20s';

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
      await group.call('handOverFork', { number, head }, `Handing #${number} to a person`);
      absorbHandOver(group.roster, member, head);
      return;
    }
    case 'takeUp':
      return takeUp(group, member, move.uptake);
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

async function takeUp(group: Group, member: Member, uptake: Uptake): Promise<void> {
  const { charter, roster } = group;
  // Its branch may belong to a paused run that the stack has not heard of.
  await findRuns(group, [member]);
  if (placeOf(charter, roster, member).uptake?.key !== uptake.key) return;
  const result = await group.call('takeUp', uptake, `Bringing ${uptake.base} into #${uptake.number}`);
  absorbUptake(roster, member, uptake, result);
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
      ...introductionOf(ref),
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
