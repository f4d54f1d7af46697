import type { Client } from '@temporalio/client';

export const CALL_TIMEOUT_MS = 15_000;

/** Gives calls to Temporal a deadline, so that a command does not hang while a server or a worker is away. */
export function withDeadline<Result>(
  client: Client,
  calls: () => Promise<Result>,
  timeoutMs = CALL_TIMEOUT_MS,
): Promise<Result> {
  return client.withDeadline(Date.now() + timeoutMs, calls);
}
