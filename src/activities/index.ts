import type { Env } from '../config/env.js';
import { OWN_STATUS } from '../core/ci/reading.js';
import { diffComment } from '../core/inbox/diff-comment.js';
import type { ActionName, Given, Job, Result } from '../core/run/actions.js';
import { deleteBranch, updateBranch } from '../github/branches.js';
import { changeLabels } from '../github/labels.js';
import { mergePull } from '../github/merge.js';
import { rerunWorkflow } from '../github/rerun.js';
import { setStatus } from '../github/statuses.js';
import { openAccess } from '../inspect/access.js';
import { unpackPatch } from '../workspace/packed-patch.js';
import { assess } from './assess.js';
import { audit } from './audit.js';
import type { Context } from './context.js';
import { diagnose } from './diagnose.js';
import { fix } from './fix/index.js';
import { review } from './gate.js';
import { Harness } from './harness.js';
import { notify } from './notify.js';
import { observe } from './observe.js';
import { push } from './push.js';
import { queueActivities } from './queues/index.js';
import { answer, askPeople, comment, defer, requestReview } from './speak.js';
import { sweep } from './sweep.js';
import { watcherActivities } from './watcher/index.js';
import { Workshop } from './workshop.js';

type InRepository = Exclude<ActionName, 'notify'>;
export type Actions = {
  [Name in InRepository]: (context: Context, given: Given<Name>) => Promise<Result<Name>>;
};

export const ACTIONS: Actions = {
  observe,
  audit,
  diagnose,
  assess,
  fix,
  push,
  defer,
  answer,
  requestReview,
  askPeople,
  comment,
  sweep,
  review,
  showDiff: (context, given) => comment(context, diffComment(given, unpackPatch(given.patch).toString())),
  async label({ pull }, change) {
    await changeLabels(pull, change);
    return null;
  },
  rerun: ({ pull }, run) => rerunWorkflow(pull, run),
  merge: ({ pull }, merge) => mergePull(pull, merge),
  deleteBranch: ({ pull }, { branch, base, tip }) => deleteBranch(pull, { branch, base, expectedTip: tip }),
  updateBranch: async ({ pull }, { head }) => ({ ...(await updateBranch(pull, head)), at: Date.now() }),
  async setStatus({ pull }, { sha, state, description }) {
    await setStatus(pull, sha, { context: OWN_STATUS, state, description });
    return null;
  },
  async cleanUp(context) {
    const { worktree, clone } = await Workshop.open(context);
    await worktree.remove();
    await clone.release();
    return null;
  },
};

export async function createActivities(env: Env): Promise<object> {
  const harness = new Harness(await openAccess(env));
  const actions: Record<string, (context: Context, given: never) => Promise<unknown>> = ACTIONS;
  const effects = Object.fromEntries(
    Object.entries(actions).map(([name, action]) => [name, harness.wrap(action)]),
  );
  // It needs no GitHub, and must work when GitHub is what has failed.
  const notifying = { notify: (job: Job, news: Given<'notify'>) => notify(env, job, news) };
  return { ...effects, ...notifying, ...queueActivities(harness), ...watcherActivities(harness) };
}
