import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

export interface Ports {
  port: number;
  uiPort: number;
}

/** Picks the previous ports if they are free, so that links to the UI survive a restart. */
export async function choosePorts(previous: Ports | undefined): Promise<Ports> {
  const api = await reserve(previous?.port);
  const ui = await reserve(previous?.uiPort);
  const ports = { port: portOf(api), uiPort: portOf(ui) };
  await Promise.all([api, ui].map((server) => once(server.close(), 'close')));
  return ports;
}

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

async function reserve(wanted = 0): Promise<Server> {
  // A worker that is trying to reconnect must not hold the reservation open.
  const server = createServer((socket) => socket.destroy()).listen(wanted, LOOPBACK);
  try {
    await once(server, 'listening');
    return server;
  } catch (error) {
    if (wanted === 0) throw error;
    return reserve();
  }
}

function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}
