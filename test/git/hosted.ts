import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Clone } from '../../src/git/clone.js';
import { scratchCommit } from '../../src/git/trees.js';
import { Worktree } from '../../src/git/worktree.js';
import { runCommand } from '../../src/isolation/index.js';
import { useStandIns } from '../fake-github/harness.js';

const REF = { host: 'stand-in', owner: 'fernworks', repo: 'seedbank', number: 1 };

/** Gives a function that starts a stand-in with a private repository, which togreen clones over HTTP. */
export function useHostedRepository() {
  const start = useStandIns();
  return async () => {
    const { directory, github, repo } = await start();
    const cache = join(directory, 'cache');
    const progress = [];
    const open = (token = github.token) =>
      Clone.open(cache, REF, { url: repo.cloneUrl, token }, { onProgress: (line) => progress.push(line) });
    const commit = (files, to = repo) => (to.push({ files }), to.sha());
    /** Counts the packs that were asked for since the last call. */
    const fetches = () => {
      const count = github.requests.filter(({ path }) => path.includes('service=git-upload-pack')).length;
      github.clearRequests();
      return count;
    };

    async function checkOut(head, token = github.token) {
      const clone = await open(token);
      await clone.fetch(head);
      const worktree = new Worktree(clone.git, join(cache, 'worktrees', '1'), '1');
      await worktree.checkOut(head);
      const at = (path) => join(worktree.path, path);
      const options = { cwd: worktree.path, gitDir: clone.git.place.gitDir, network: false, passEnv: [] };
      return {
        ...{ clone, worktree, at },
        read: (path) => readFileSync(at(path), 'utf8'),
        /** Runs a command as `verify` does: in the sandbox where there is one, and without the network. */
        verify: (command) =>
          worktree.withSubmodules((readable) =>
            runCommand(command, {
              ...options,
              readable,
              sandbox: 'auto',
              timeoutMs: 30_000,
              hide: [directory],
            }),
          ),
        push: async () =>
          clone.push('main', head, await scratchCommit(clone.git, await worktree.tree(), head)),
      };
    }
    return { start, directory, github, repo, progress, open, commit, fetches, checkOut };
  };
}
