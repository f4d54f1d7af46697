import type { Git } from './git.js';
import { splitAtNul } from './trees.js';

/** A submodule as `.gitmodules` describes it, with the commit that its parent records. */
export interface Entry {
  name: string;
  path: string;
  url: string;
  commit: string;
  /** It is false for `update = none`. */
  isWanted: boolean;
}

/** Lists the submodules that a commit or tree holds and its `.gitmodules` describes. */
export async function submodulesIn(git: Git, revision: string): Promise<Entry[]> {
  const read = ['config', '--no-includes', '--blob', `${revision}:.gitmodules`, '--list', '-z'];
  const pairs = splitAtNul((await git.attempt(read)).stdout.toString());
  if (pairs.length === 0) return [];
  const config = new Map(pairs.map((pair) => [pair.split('\n', 1)[0], pair.slice(pair.indexOf('\n') + 1)]));
  const files = await git.text(['ls-tree', '-r', '-z', revision]);
  const commits = new Map(
    [...files.matchAll(/(?<=^|\0)160000 commit (\w+)\t([^\0]+)/g)].map(([, commit, path]) => [path, commit]),
  );
  const entries = new Map<string, Entry>();
  for (const [key, path] of config) {
    const name = /^submodule\.(.+)\.path$/.exec(key ?? '')?.[1];
    const commit = commits.get(path);
    if (name === undefined || commit === undefined) continue;
    const url = config.get(`submodule.${name}.url`) ?? '';
    entries.set(path, {
      name,
      path,
      commit,
      url,
      isWanted: config.get(`submodule.${name}.update`) !== 'none',
    });
  }
  return [...entries.values()];
}
