import { findProgram, realPathOf } from './paths.js';
import { SOCKET_CHANNEL } from './process.js';

/**
 * Runs first in the new network namespace. It listens on each port and for DNS, sends those sockets to togreen,
 * and exits. A socket stays in the namespace where it was opened, so togreen then accepts the command's connections.
 */
const SEND_SOCKETS = `
  const send = async (socket) => {
    await events.once(socket, 'listening');
    await util.promisify(process.send).call(process, 'socket', socket);
  };
  (async () => {
    await send(dgram.createSocket('udp4').bind(53, '127.0.0.1'));
    for (const port of process.argv[1].split(',')) await send(net.createServer().listen(Number(port)));
  })().then(() => process.exit(0), (error) => { console.error(error.message); process.exit(1); });`;

/**
 * This script runs before the files are confined, so Node starts away from the worktree and without the command's variables.
 * The routes make every IP address arrive at the listening sockets. Without `ip`, only names and loopback do.
 * The last redirection closes the channel to togreen, and gives bubblewrap a new resolv.conf in its place.
 */
const PREPARE_NETWORK = `
node=$1 script=$2 ports=$3 ip=$4; shift 4
if [ -n "$ip" ]; then for family in -4 -6; do "$ip" $family route add local default dev lo 2>/dev/null; done; fi
(cd / && exec /usr/bin/env -i NODE_CHANNEL_FD=${SOCKET_CHANNEL} "$node" -e "$script" "$ports") </dev/null || exit
unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE
exec "$@" ${SOCKET_CHANNEL}<<END
nameserver 127.0.0.1
END`;

/**
 * These let the script listen on low ports, add routes and start the sandbox. They count only in the new
 * namespaces.
 */
const CAPABILITIES = ['CAP_NET_BIND_SERVICE', 'CAP_NET_ADMIN', 'CAP_SETFCAP'];
const SYSTEM_PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

/**
 * Wraps a bubblewrap command in a second one, which gives it a network that leads only to togreen's relay.
 * `sandbox` holds the inner bubblewrap's options, and `argv` is what runs inside.
 */
export function inPrivateNetwork(
  bwrap: string,
  sandbox: string[],
  argv: string[],
  ports: number[],
): string[] {
  const resolvConf = realPathOf('/etc/resolv.conf');
  const ip = findProgram('ip', { PATH: SYSTEM_PATH }) ?? '';
  return [
    ...[bwrap, '--unshare-user', '--unshare-net', '--die-with-parent', '--dev-bind', '/', '/'],
    ...['--uid', '0', '--gid', '0', '--cap-drop', 'ALL'],
    ...CAPABILITIES.flatMap((capability) => ['--cap-add', capability]),
    ...[
      '--',
      '/bin/sh',
      '-c',
      PREPARE_NETWORK,
      'togreen',
      process.execPath,
      SEND_SOCKETS,
      ports.join(','),
      ip,
    ],
    ...[bwrap, ...sandbox, '--share-net', '--unshare-user'],
    ...['--uid', String(process.getuid?.()), '--gid', String(process.getgid?.())],
    ...(resolvConf === null ? [] : ['--ro-bind-data', String(SOCKET_CHANNEL), resolvConf]),
    ...['--', ...argv],
  ];
}
