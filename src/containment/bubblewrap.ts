import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { TogreenError } from '../core/errors.js';
import type { SandboxPolicy } from '../core/settings.js';
import type { Environment } from './environment.js';
import { mountArguments } from './mounts.js';
import { findProgram, isWithin, realPathOf } from './paths.js';
import { runProcess } from './process.js';
import { managerLocations, toolchainPaths } from './toolchains.js';

export type Probe = { program: string } | { program: null; problem: string };

export interface Confinement {
  worktree: string;
  gitDir: string;
  network: boolean;
  writable: boolean;
  hide: string[];
  /** Files and folders that stay readable although they lie in a hidden folder. */
  readable: string[];
  /** Whether the scratch home lasts as long as the worktree, so that `verify` finds what `setup` cached. */
  keepHome: boolean;
}

export interface Launch {
  argv: string[];
  env: Environment;
}

const ISOLATION = ['--unshare-all', '--die-with-parent', '--cap-drop', 'ALL'];
/** Other people's files, and the sockets of Docker, D-Bus and key agents, which a read-only mount leaves usable. */
const SHARED_FOLDERS = ['/tmp', '/var/tmp', '/run', '/var/run', '/home', '/root', '/mnt', '/media'];
const PROBE_TIMEOUT_MS = 20_000;

/** Installed is not enough: containers and some distributions forbid the namespaces that it needs. */
export async function probeBubblewrap(env: NodeJS.ProcessEnv): Promise<Probe> {
  const program = findProgram('bwrap', env);
  if (program === null) {
    const problem = process.platform === 'linux' ? 'is not installed' : 'runs only on Linux';
    return { program, problem: `bubblewrap ${problem}` };
  }
  const mounts = mountArguments({ hidden: [], readable: [], readOnly: [], writable: [] });
  const argv = [program, ...ISOLATION, ...mounts, '/bin/sh', '-c', ':'];
  const { exitCode, stderr } = await runProcess({ argv, cwd: '/', env: {}, timeoutMs: PROBE_TIMEOUT_MS });
  if (exitCode === 0) return { program };
  return { program: null, problem: `bubblewrap cannot start here (${stderr.trim() || 'no message'})` };
}

/** The launch inside bubblewrap, or unchanged where the policy allows going without. */
export async function confine(launch: Launch, policy: SandboxPolicy, place: Confinement): Promise<Launch> {
  if (policy === 'off') return launch;
  const probe = await probeBubblewrap(launch.env);
  if (probe.program !== null) return inBubblewrap(probe.program, launch, place);
  if (policy === 'auto') return launch;
  throw new TogreenError(
    `\`sandbox: required\` is set, but ${probe.problem}. Run the worker on Linux with bubblewrap ` +
      'and unprivileged user namespaces, or set `sandbox: auto` to go without.',
  );
}

function inBubblewrap(program: string, { argv, env }: Launch, place: Confinement): Launch {
  const { worktree, gitDir } = place;
  const home = env.HOME ?? homedir();
  const keptHome = place.keepHome ? makeKeptHome(place) : null;
  const certificates = Object.entries(env).flatMap(([name, path]) => (/CERT|_CA_/.test(name) ? path : []));
  const mounts = mountArguments({
    hidden: [...SHARED_FOLDERS, tmpdir(), home, ...place.hide],
    readable: [...toolchainPaths(env, home), ...certificates, '/etc/resolv.conf', ...place.readable],
    readOnly: [gitDir, place.writable ? join(worktree, '.git') : worktree],
    writable: [...(place.writable ? [worktree] : []), ...(keptHome === null ? [] : [keptHome])],
  });
  const network = place.network ? ['--share-net'] : [];
  const start = ['--chdir', realPathOf(worktree) ?? worktree];
  return {
    argv: [program, ...ISOLATION, ...network, ...mounts, ...start, '--', ...argv],
    env: { ...env, ...managerLocations(env, home), HOME: keptHome ?? '/tmp', TMPDIR: '/tmp' },
  };
}

/** It lies in git's own folder for this worktree, so git removes it along with the worktree. */
function makeKeptHome({ worktree, gitDir }: Confinement): string | null {
  const pointer = join(worktree, '.git');
  if (!existsSync(pointer) || existsSync(join(pointer, 'HEAD'))) return null;
  const named = readFileSync(pointer, 'utf8').replace('gitdir:', '').trim();
  const [folder, clone] = [realPathOf(resolve(worktree, named)), realPathOf(gitDir)];
  if (folder === null || clone === null || !isWithin(clone, folder)) return null;
  const home = join(folder, 'togreen-home');
  mkdirSync(home, { recursive: true });
  return home;
}
