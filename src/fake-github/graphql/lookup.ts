import type { Account } from '../model/accounts.js';
import { ApiError } from '../model/errors.js';
import { nodeId } from '../model/format.js';
import { Comment } from '../model/issue.js';
import { Pull } from '../model/pull.js';
import type { Repo } from '../model/repo.js';
import { Thread } from '../model/thread.js';
import type { World } from '../model/world.js';

/** What each prefix of a node id stands for. */
interface Kinds {
  PR: Pull;
  IC: Comment;
  PRRT: Thread;
}

/** For each kind of node, gives the repository that holds it, or false if it is of another kind or was deleted. */
const HOMES: Readonly<Record<keyof Kinds, (node: unknown) => Repo | false>> = {
  PR: (node) => node instanceof Pull && node.repo,
  IC: (node) => node instanceof Comment && node.issue.repo,
  PRRT: (node) => node instanceof Thread && node.pull.threads.includes(node) && node.pull.repo,
};

export function lookUp<Prefix extends keyof Kinds>(
  world: World,
  account: Account,
  prefix: Prefix,
  id: string,
): Kinds[Prefix] {
  const number = Number(Buffer.from(id.slice(prefix.length + 1), 'base64url').toString());
  const node = world.nodes.get(number);
  const repo = id === nodeId(prefix, number) && HOMES[prefix](node);
  if (repo && repo.roleOf(account)) return node as Kinds[Prefix];
  throw new ApiError(404, `Could not resolve to a node with the global id of '${id}'`);
}
