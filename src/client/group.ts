import { isDeepStrictEqual } from 'node:util';
import {
  type Client,
  type WorkflowHandle,
  WorkflowExecutionAlreadyStartedError,
  WorkflowNotFoundError,
} from '@temporalio/client';
import { TogreenError } from '../core/errors.js';
import { taskQueueOf } from '../core/pull-ref.js';
import { type Charter, DEFAULT_AGENTS, titleOf } from '../core/queues/group.js';
import type { GroupStatus } from '../core/queues/status.js';
import { cancel, resume } from '../workflows/messages.js';
import * as messages from '../workflows/queues/messages.js';
import { introduceAgent } from './drive.js';
import { follow, FOLLOW_PATIENCE_MS } from './follow.js';
import type { WithSettings } from './options.js';
import { type Runs, unanswered } from './runs.js';
import type { Session } from './session.js';

export interface GroupOptions extends WithSettings {
  /** How many runs may use an agent at once. The default is 2. */
  agents?: number;
}

/** A queue or a stack that is under way. */
export interface StartedGroup {
  /** "the stack #1 and #2 of acme/shop" */
  title: string;
  /** It was under way already. */
  joined: boolean;
  /** Its page in the Temporal UI. */
  uiUrl: string | null;
  /** Yields the status whenever it changes, until the queue or the stack ends. */
  follow: () => AsyncGenerator<GroupStatus>;
}

const STEERING = [
  'Signals that steer it:',
  '- `resume`: read GitHub now, and go on after an error',
  '- `cancel`: end it, and the runs that it started',
  '',
  'Each pull request has a run of its own, which takes `pause` and the other signals.',
].join('\n');
const PATIENCE_MS = 15_000;

export function agentsOf({ agents = DEFAULT_AGENTS }: GroupOptions): number {
  if (Number.isSafeInteger(agents) && agents >= 1) return agents;
  throw new TogreenError('The number of agents must be a whole number of 1 or more, as in `--agents 2`.');
}

export async function startGroup(
  session: Session,
  workflowId: string,
  charter: Charter,
): Promise<StartedGroup> {
  const { env, onProgress } = session.surroundings;
  for (const line of await introduceAgent(charter.settings, env)) onProgress(line);
  const runs = await session.openRuns(true);
  const title = titleOf(charter);
  const joined = await reach(runs, title, async (client) => {
    // One that ends between the two calls is started anew.
    while (!(await start(client, workflowId, charter))) {
      if (await unlessGone(join(client.workflow.getHandle(workflowId), charter, onProgress))) return true;
    }
    return false;
  });
  const uiUrl = runs.temporal?.uiUrl(workflowId) ?? null;
  return { title, joined, uiUrl, follow: () => followGroup(session, workflowId, title) };
}

/** Returns once its runs have stopped. Null if it is not under way. */
export async function cancelGroup(
  session: Session,
  workflowId: string,
  title: string,
): Promise<GroupStatus | null> {
  const runs = await session.openRuns();
  const signal = (client: Client): Promise<boolean> =>
    unlessGone(client.workflow.getHandle(workflowId).signal(cancel));
  if (!runs.exists || !(await reach(runs, title, signal))) return null;
  let last = null;
  for await (const status of followGroup(session, workflowId, title)) last = status;
  return last;
}

export async function reach<Result>(
  { temporal }: Runs,
  title: string,
  action: (client: Client) => Promise<Result>,
  patienceMs = PATIENCE_MS,
): Promise<Result> {
  const gone = new TogreenError(`Temporal does not know ${title}. Start it again.`);
  if (!temporal) throw gone;
  try {
    return await temporal.client.withDeadline(Date.now() + patienceMs, () => action(temporal.client));
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) throw gone;
    throw error instanceof TogreenError ? error : unanswered(error, title);
  }
}

/** False if it is under way already. */
async function start(client: Client, workflowId: string, charter: Charter): Promise<boolean> {
  const { shape, repo } = charter;
  try {
    await client.workflow.start(messages.WORKFLOW_TYPES[shape.kind], {
      workflowId,
      taskQueue: taskQueueOf(repo.host),
      args: [charter satisfies messages.GroupInput],
      staticSummary: `${shape.kind === 'queue' ? 'Drain' : 'Land'} ${titleOf(charter)}`,
      staticDetails: STEERING,
      memo: shape.kind === 'stack' ? { numbers: shape.numbers } : {},
    });
    return true;
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return false;
    throw error;
  }
}

async function join(handle: WorkflowHandle, wanted: Charter, tell: (line: string) => void): Promise<void> {
  const inForce = await handle.query(messages.charter);
  const { shape, settings, agents } = wanted;
  if (
    shape.kind === 'queue' &&
    inForce.settings.labels.queue.toLowerCase() !== settings.labels.queue.toLowerCase()
  ) {
    throw new TogreenError(
      `A repository has one queue at a time, and ${titleOf(inForce)} is under way. Let it finish, or end it with --cancel.`,
    );
  }
  const members = inForce.shape.kind === 'stack' ? inForce.shape.numbers : [];
  const hasGrown = shape.kind === 'stack' && shape.numbers.some((number) => !members.includes(number));
  if (hasGrown || inForce.agents !== agents || !isDeepStrictEqual(inForce.settings, settings)) {
    const kept = hasGrown ? 'pull requests' : 'settings';
    tell(
      `The ${shape.kind} under way keeps the ${kept} that it started with. To change them, end it with --cancel first.`,
    );
  }
  if (shape.kind === 'queue' && shape.watch) await handle.signal(messages.keepWatching);
  await handle.signal(resume);
}

function followGroup(session: Session, workflowId: string, title: string): AsyncGenerator<GroupStatus> {
  const read = async (client: Client): Promise<GroupStatus> => {
    const handle = client.workflow.getHandle(workflowId);
    const { name } = (await handle.describe()).status;
    if (name === 'COMPLETED') return (await handle.result()) as GroupStatus;
    const status = await handle.query(messages.status);
    const isRunning = name === 'RUNNING' || name === 'CONTINUED_AS_NEW';
    // One that was terminated never got to say so itself.
    return isRunning ? status : { ...status, state: 'cancelled', hasEnded: true };
  };
  return follow(
    session,
    (runs) => reach(runs, title, read, FOLLOW_PATIENCE_MS),
    ({ hasEnded }) => hasEnded,
  );
}

function unlessGone(call: Promise<void>): Promise<boolean> {
  return call.then(
    () => true,
    (error: unknown) => {
      if (error instanceof WorkflowNotFoundError) return false;
      throw error;
    },
  );
}
