import type { Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { connect, isIP, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { NameServer } from './name-server.js';
import {
  accessTo,
  addressesOf,
  type Destination,
  type Endpoint,
  isTemporalApiPath,
  parseEndpoint,
} from './network-policy.js';

/** Opens a new connection to a destination that has been allowed. */
type Dial = () => Promise<Socket>;

const TLS_HANDSHAKE = 0x16;
/** The relay runs in the worker, whose file descriptors a command must not use up. */
const MOST_SOCKETS = 2000;
const MOST_NOTES = 5;
const CLOSE_GRACE_MS = 2000;

/**
 * Carries a confined command's connections out of its private network, unless they could reach Temporal.
 * It carries TLS, and HTTP/1 one request at a time. Plain gRPC and database protocols are neither, so they never pass.
 */
export class Relay {
  readonly #names = new NameServer();
  readonly #listeners: (Server | UdpSocket)[] = [];
  readonly #sockets = new Set<Socket>();
  readonly #refusals = new Set<string>();
  readonly #opening = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(private readonly temporal: Endpoint[]) {}

  /** Serves a socket that listens inside the private network. */
  serve(listener: Server | UdpSocket): void {
    listener.on('error', () => undefined);
    if (this.#isClosed) return void listener.close();
    this.#listeners.push(listener);
    if ('send' in listener) {
      listener.on('message', (query, { address, port }) => {
        const answer = this.#names.answer(query);
        if (answer !== null && port !== 0) listener.send(answer, port, address);
      });
    } else {
      listener.on('connection', (client) => {
        this.#accept(this.#track(client)).catch(() => client.destroy());
      });
    }
  }

  /** A connection that the command made just before it ended still gets a moment to arrive. */
  async close(): Promise<void> {
    await Promise.race([Promise.allSettled(this.#opening), sleep(CLOSE_GRACE_MS, undefined, { ref: false })]);
    this.#isClosed = true;
    for (const listener of this.#listeners.splice(0)) listener.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  /** One line for each refused connection, so that a person can tell why a command failed. */
  get notes(): string {
    return [...this.#refusals].map((refusal) => `\nThe sandbox refused ${refusal}.`).join('');
  }

  async #accept(client: Socket): Promise<void> {
    const opening = this.#openFor(client);
    this.#opening.add(opening);
    const [server, route] = await opening.finally(() => this.#opening.delete(opening));
    await this.#carry(client, server, route);
  }

  /** Connects to the destination that a client asked for. */
  async #openFor(client: Socket): Promise<[Socket, Route]> {
    const [host, port] = [this.#names.hostAt(client.localAddress ?? ''), client.localPort ?? 0];
    const destination = { host, port, addresses: await addressesOf(host), viaProxy: false };
    const allowsTls = await this.#check(destination);
    if (destination.addresses.length === 0) throw this.#refuse(destination, 'its name does not resolve');
    // The name is not resolved again, because it could then give an address that was never checked.
    const checked = destination.addresses.map((address) => ({ address, family: isIP(address) }));
    const dial: Dial = async () => {
      const socket = connect({
        host,
        port,
        autoSelectFamily: true,
        lookup: (_, __, done) => done(null, checked),
      });
      await once(this.#track(socket), 'connect');
      return socket;
    };
    return [await dial(), { destination, allowsTls, dial }];
  }

  /** Throws if the destination is refused, and otherwise tells whether it may be sent TLS. */
  async #check(destination: Destination): Promise<boolean> {
    const access = await accessTo(destination, this.temporal);
    if (access === 'refused') throw this.#refuse(destination, 'it belongs to Temporal or togreen');
    return access === 'http_and_tls';
  }

  /** Joins a client to an open connection, in the way that the client's first byte calls for. */
  async #carry(client: Socket, server: Socket, route: Route): Promise<void> {
    if (client.destroyed) return void server.destroy();
    client.once('close', () => server.end());
    const hangUp = (): void => void client.destroy();
    server.once('close', hangUp);
    const first = await peek(client);
    server.off('close', hangUp);

    if (first[0] !== TLS_HANDSHAKE) {
      this.#carryHttp(client, server, route);
      return;
    }
    if (!route.allowsTls) throw this.#refuse(route.destination, "it is TLS to Temporal's host");
    await Promise.all([pipeline(client, server), pipeline(server, client)]);
  }

  #carryHttp(client: Socket, server: Socket, { destination, dial }: Route): void {
    const unused = [server];
    const next: Dial = async () => unused.pop() ?? dial();
    const parser = createServer({ requireHostHeader: false });
    parser.on('request', (incoming, response) => {
      this.#forward(incoming, response, destination, next).catch(() => client.destroy());
    });
    parser.on('connect', (incoming: IncomingMessage, _, early: Buffer) => {
      if (early.length > 0) client.unshift(early);
      this.#tunnel(incoming, client, next).catch(() => client.destroy());
    });
    parser.on('clientError', ({ code }: NodeJS.ErrnoException) => {
      if (code?.startsWith('HPE_')) this.#refuse(destination, 'it is neither HTTP/1 nor TLS');
      client.destroy();
    });
    parser.emit('connection', client);
    client.resume();
  }

  async #forward(
    incoming: IncomingMessage,
    response: ServerResponse,
    to: Destination,
    dial: Dial,
  ): Promise<void> {
    const { method, url: path = '', headers } = incoming;
    if (isTemporalApiPath(path)) throw this.#refuse(to, "the request has a path of Temporal's API");
    // A request to a proxy names its real destination in a whole URL.
    if (!path.startsWith('/')) await this.#check(await behindProxy(parseEndpoint(path)));
    const server = await dial();
    // Each request gets a connection of its own, which cannot be upgraded to a protocol that the relay does not read.
    const { upgrade, ...kept } = headers;
    const outgoing = request({
      method,
      path,
      headers: { ...kept, connection: 'close' },
      createConnection: () => server,
    });
    response.once('close', () => server.destroy());
    incoming.pipe(outgoing.on('error', () => response.destroy()));
    const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
    response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answer.rawHeaders).flushHeaders();
    await pipeline(answer, response);
  }

  /** Passes a CONNECT on to the proxy. What the client then sends is checked like a direct connection. */
  async #tunnel({ url = '', headers }: IncomingMessage, client: Socket, dialProxy: Dial): Promise<void> {
    const destination = await behindProxy(parseEndpoint(`tcp://${url}`));
    const allowsTls = await this.#check(destination);
    const open = async (): Promise<[IncomingMessage, Socket]> => {
      const proxy = await dialProxy();
      const outgoing = request({ method: 'CONNECT', path: url, headers, createConnection: () => proxy });
      return (await once(outgoing.end(), 'connect')) as [IncomingMessage, Socket];
    };
    const [{ statusCode = 502, headers: answered }, server] = await open();
    if (statusCode !== 200) {
      server.destroy();
      const challenge = answered['proxy-authenticate'];
      const lines = [`HTTP/1.1 ${statusCode} Refused by the proxy`, 'Connection: close', 'Content-Length: 0'];
      if (challenge !== undefined) lines.push(`Proxy-Authenticate: ${challenge}`);
      return void client.end(`${lines.join('\r\n')}\r\n\r\n`);
    }
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    await this.#carry(client, server, { destination, allowsTls, dial: async () => (await open())[1] });
  }

  #track(socket: Socket): Socket {
    this.#sockets.add(socket);
    socket.on('error', () => undefined).once('close', () => this.#sockets.delete(socket));
    if (this.#isClosed || this.#sockets.size > MOST_SOCKETS)
      socket.destroy(new Error('The relay is full or closed.'));
    return socket;
  }

  #refuse({ host, port }: Endpoint, reason: string): Error {
    const refusal = `a connection to port ${port} of ${host}, because ${reason}`;
    if (this.#refusals.size < MOST_NOTES) this.#refusals.add(refusal);
    return new Error(refusal);
  }
}

interface Route {
  destination: Destination;
  allowsTls: boolean;
  dial: Dial;
}

/** Returns the first bytes that a client sends, and leaves them to be read again. */
function peek(client: Socket): Promise<Buffer> {
  return new Promise((resolve) => {
    client.once('data', (first: Buffer) => {
      // The pause cannot wait for a promise, because the socket would meanwhile emit all that it has buffered.
      client.pause().unshift(first);
      resolve(first);
    });
  });
}

async function behindProxy(endpoint: Endpoint | null): Promise<Destination> {
  if (endpoint === null) throw new Error('The request names no destination.');
  return { ...endpoint, addresses: await addressesOf(endpoint.host), viaProxy: true };
}
