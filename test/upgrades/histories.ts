import { connectTemporal } from '../../dist/temporal/index.js';

/** Temporal's own client, on the world's server. */
export async function withClient({ env }, use) {
  const temporal = await connectTemporal(env, { start: false, worker: false });
  try {
    return await use(temporal.client);
  } finally {
    await temporal.close();
  }
}

/** The history of the latest execution and of each that it continues, oldest first. */
export async function historiesOf(client, workflowId, runId?) {
  const history = await client.workflow.getHandle(workflowId, runId).fetchHistory();
  const { continuedExecutionRunId } = history.events[0].workflowExecutionStartedEventAttributes;
  const earlier = continuedExecutionRunId
    ? await historiesOf(client, workflowId, continuedExecutionRunId)
    : [];
  return [...earlier, history];
}

export function millisecondsOf({ eventTime }) {
  return Number(eventTime.seconds) * 1000 + eventTime.nanos / 1e6;
}

/** Every payload, wherever in a history it is. */
export function payloadsIn(value) {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return [];
  return value.metadata?.encoding ? [value] : Object.values(value).flatMap(payloadsIn);
}
