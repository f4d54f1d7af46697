import { DefaultLogger, type LogEntry, makeTelemetryFilterString, Runtime } from '@temporalio/worker';
import { messageOf } from '../core/errors.js';

/** Leaves signals to the caller, and logs only warnings and errors. */
export function quietenRuntime(): void {
  Runtime.install({
    logger: new DefaultLogger('WARN', (entry) => process.stderr.write(`${lineOf(entry)}\n`)),
    telemetryOptions: {
      logging: { filter: makeTelemetryFilterString({ core: 'ERROR', other: 'ERROR' }), forward: {} },
    },
    shutdownSignals: [],
  });
}

/** Of an error only the message is written: the object may hold the request that carried the token. */
export function lineOf({ level, message, timestampNanos, meta = {} }: LogEntry): string {
  const { workflowId, activityType, error } = meta as Record<string, unknown>;
  const time = new Date(Number(timestampNanos / 1_000_000n)).toISOString();
  const text = error === undefined ? message : `${message}: ${messageOf(error)}`;
  return [time, level, workflowId, activityType, text].filter((part) => typeof part === 'string').join(' ');
}
