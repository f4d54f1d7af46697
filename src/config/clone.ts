import { ask } from './ask.js';
import type { Env } from './env.js';

/** The folder in which the user typed the command. */
export interface Clone {
  cwd: string;
  env: Env;
}

export interface Remote {
  name: string;
  host: string;
  owner: string;
  repo: string;
  /** Chosen with `gh repo set-default`. */
  isDefault: boolean;
}

export interface Branch {
  remote: string | null;
  /** The full ref that the branch pulls from. */
  upstream: string | null;
  /** The branch's name on the remote. */
  pushedAs: string;
}

const USUAL_DEFAULT_BRANCHES = ['main', 'master'];

/** The top of the clone, or outside one the folder itself. */
export async function rootOf(clone: Clone): Promise<string> {
  return (await ask('git', ['rev-parse', '--show-toplevel'], clone)) ?? clone.cwd;
}

/** The remotes that look like a hosted repository, or null outside a clone. */
export async function remotesOf(clone: Clone): Promise<Remote[] | null> {
  const [gitDir, listing, defaults] = await Promise.all([
    ask('git', ['rev-parse', '--git-dir'], clone),
    ask('git', ['remote', '--verbose'], clone),
    ask('git', ['config', '--get-regexp', String.raw`^remote\..*\.gh-resolved$`], clone),
  ]);
  if (gitDir === null) return null;
  const fetchUrls = [...(listing ?? '').matchAll(/^(\S+)\t(.+) \(fetch\)/gm)];
  const remotes = await Promise.all(
    fetchUrls.map(async ([, name = '', url = '']) => {
      const place = await placeOf(url, clone);
      const isDefault = defaults?.includes(`remote.${name}.gh-resolved base`) ?? false;
      return place ? [{ name, isDefault, ...place }] : [];
    }),
  );
  return remotes.flat();
}

/** Null when HEAD is detached. */
export async function currentBranch(clone: Clone): Promise<Branch | null> {
  const ref = await ask('git', ['symbolic-ref', '--quiet', 'HEAD'], clone);
  if (ref === null) return null;
  const name = shortName(ref);
  const [remote, upstream] = await Promise.all([
    ask('git', ['config', `branch.${name}.remote`], clone),
    ask('git', ['config', `branch.${name}.merge`], clone),
  ]);
  const isRenamed =
    remote && remote !== '.' && upstream && (await isOwnUpstream(name, remote, upstream, clone));
  return { remote, upstream, pushedAs: isRenamed ? shortName(upstream) : name };
}

/** `git switch -c fix origin/main` also sets an upstream, but that is the branch's base, not its copy. */
async function isOwnUpstream(name: string, remote: string, upstream: string, clone: Clone): Promise<boolean> {
  const [namesake, remoteHead] = await Promise.all([
    ask('git', ['rev-parse', '--verify', '--quiet', `refs/remotes/${remote}/${name}`], clone),
    ask('git', ['symbolic-ref', '--quiet', `refs/remotes/${remote}/HEAD`], clone),
  ]);
  const defaultBranches = remoteHead
    ? [remoteHead.slice(`refs/remotes/${remote}/`.length)]
    : USUAL_DEFAULT_BRANCHES;
  return namesake === null && !defaultBranches.includes(shortName(upstream));
}

function shortName(ref: string): string {
  return ref.replace(/^refs\/heads\//, '');
}

async function placeOf(address: string, clone: Clone): Promise<Omit<Remote, 'name' | 'isDefault'> | null> {
  const spelled = address.includes('://') ? address : address.replace(/^([^/:]+):\/?/, 'ssh://$1/');
  if (!URL.canParse(spelled)) return null;
  const url = new URL(spelled);
  const [, owner, repo] = /\/([^/]+)\/([^/]+?)(?:\.git)?\/*$/.exec(url.pathname) ?? [];
  if (!owner || !repo || !url.host) return null;
  const host = url.protocol.includes('ssh') ? await behindAlias(url.hostname, clone) : url.host;
  return { host: host.toLowerCase(), owner, repo };
}

/** People with two accounts reach GitHub through an alias in their ssh config. `-G` only reads that config. */
async function behindAlias(host: string, clone: Clone): Promise<string> {
  if (host === 'github.com') return host;
  const config = await ask('ssh', ['-G', '--', host], clone);
  return /^hostname (.+)$/m.exec(config ?? '')?.[1] ?? host;
}
