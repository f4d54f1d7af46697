import { Runtime } from '@temporalio/worker';
import { messageOf, TogreenError } from '../../core/errors.js';
import { type Log, temporalLoggerFor } from './logging.js';

/** A step takes from a fraction of a second to an hour, far beyond the SDK's default buckets. */
const STEP_BUCKETS_MS = [0.1, 0.5, 1, 5, 15, 60, 300, 900, 3600].map((seconds) => seconds * 1000);

/**
 * Sets up Temporal's runtime, of which a process has one. Returns a function that writes out the log lines that the
 * runtime still holds: it delays each by a moment, to put them in order.
 */
export function installRuntime(log: Log, metricsAddress: string | null = null): () => void {
  const histogramBucketOverrides = { togreen_step_duration: STEP_BUCKETS_MS };
  try {
    const { logger } = Runtime.install({
      logger: temporalLoggerFor(log),
      telemetryOptions: {
        logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} },
        ...(metricsAddress !== null && {
          metrics: { prometheus: { bindAddress: metricsAddress, histogramBucketOverrides } },
        }),
      },
      // The caller handles SIGINT and SIGTERM.
      shutdownSignals: [],
    });
    return () => (logger as { flush?: () => void }).flush?.();
  } catch (error) {
    if (metricsAddress === null) throw error;
    throw new TogreenError(
      `Cannot serve metrics at ${metricsAddress} (${messageOf(error)}). ` +
        'Choose another port with --metrics-port or TOGREEN_METRICS_PORT.',
    );
  }
}
