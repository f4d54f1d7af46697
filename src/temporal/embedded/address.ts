// These functions build the embedded server's addresses from its ports.
import type { ConnectionOptions } from '@temporalio/client';
import { LOOPBACK, type Ports } from './ports.js';

export const NAMESPACE = 'default';

export function addressOf({ port }: Ports): string {
  return `${LOOPBACK}:${port}`;
}

export function uiOf({ uiPort }: Ports): string {
  return `http://${LOOPBACK}:${uiPort}`;
}

export function connectionOptionsOf(ports: Ports): ConnectionOptions {
  // gRPC would otherwise send even loopback traffic to the proxy in `https_proxy`.
  return { address: addressOf(ports), channelArgs: { 'grpc.enable_http_proxy': 0 } };
}
