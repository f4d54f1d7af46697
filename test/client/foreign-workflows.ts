// These have the names of togreen's workflows and other code, as another version of togreen might.
import { ParentClosePolicy, sleep, startChild, workflowInfo } from '@temporalio/workflow';

export const drivePullRequest = () => sleep('1 day');
export const watchRepository = () => sleep('1 day');

export async function drainQueue({ child }) {
  const { workflowId } = workflowInfo();
  await startChild('drivePullRequest', {
    ...child,
    memo: { ...child.memo, coordinator: workflowId },
    parentClosePolicy: ParentClosePolicy.ABANDON,
  });
  await sleep('1 day');
}
