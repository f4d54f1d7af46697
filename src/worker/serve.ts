import { NativeConnection, Worker, type WorkerOptions } from '@temporalio/worker';
import type { Env } from '../config/env.js';
import { endpointOf } from '../config/github.js';
import { namedTemporal, requireNamespace, unreachable } from '../config/temporal.js';
import { TogreenError } from '../core/errors.js';
import { taskQueueOf } from '../core/pull-ref.js';

export interface WorkerControl {
  /** Aborting it shuts the worker down gracefully. */
  signal: AbortSignal;
  onReady?: (place: { address: string; namespace: string; taskQueue: string }) => void;
}

export type WorkerCode = Pick<WorkerOptions, 'workflowBundle' | 'activities'>;

const TIMING = {
  // A killed worker's runs move to another one after this long.
  stickyQueueScheduleToStartTimeout: '2s',
  // Cancellation reaches an activity only with the answer to a heartbeat.
  maxHeartbeatThrottleInterval: '1s',
  defaultHeartbeatThrottleInterval: '1s',
  // A write to GitHub gets time to finish. An agent is cancelled, and the next worker runs it again.
  shutdownGraceTime: '3s',
  shutdownForceTime: '10s',
  // The SDK ends workflow code after 5 s of wall time, which a starved or sleeping machine can exceed, and Node
  // may abort when that happens. The option is passed through but not in the SDK's public types.
  isolateExecutionTimeout: '10m',
} satisfies Partial<WorkerOptions> & { isolateExecutionTimeout: string };

const CAPACITY = {
  // Each running activity heartbeats every second, also while it stands in line for GitHub.
  maxConcurrentActivityTaskExecutions: 50,
  // Each takes about half a megabyte, and the others are replayed when they wake. The default fills the heap.
  maxCachedWorkflows: 500,
} satisfies Partial<WorkerOptions>;

export async function serve(env: Env, code: WorkerCode, { signal, onReady }: WorkerControl): Promise<void> {
  const taskQueue = taskQueueOf(endpointOf(env).host);
  const target = await namedTemporal(env);
  if (!target) throw new TogreenError('The worker has no Temporal server. Set TEMPORAL_ADDRESS.');
  const { address, namespace, connectionOptions } = target;

  const connection = await NativeConnection.connect(connectionOptions).catch((error: unknown) => {
    throw unreachable(target, error);
  });
  try {
    // Checked first, because a worker that fails to be created keeps the process alive.
    await requireNamespace(target, connection.workflowService);
    const worker = await Worker.create({ connection, namespace, taskQueue, ...code, ...TIMING, ...CAPACITY });
    const running = worker.run();
    const shutDown = (): void => {
      if (worker.getState() === 'RUNNING') worker.shutdown();
    };
    signal.addEventListener('abort', shutDown, { once: true });
    if (signal.aborted) shutDown();
    else onReady?.({ address, namespace, taskQueue });
    await running;
  } finally {
    // After a forced shutdown the connection refuses to close, which must not hide the cause.
    await connection.close().catch(() => undefined);
  }
}
