import type { Token } from '../model/accounts.js';
import { ApiError } from '../model/errors.js';
import { nodeId } from '../model/format.js';
import type { Comment, Issue } from '../model/issue.js';
import type { Pull } from '../model/pull.js';
import type { Repo } from '../model/repo.js';
import type { Review } from '../model/reviews.js';
import type { Thread, ThreadComment } from '../model/thread.js';
import type { World } from '../model/world.js';

/** What each prefix of a node id stands for. */
interface Kinds {
  R: Repo;
  PR: Pull;
  I: Issue;
  IC: Comment;
  PRR: Review;
  PRRT: Thread;
  PRRC: ThreadComment;
}

const MEMBERS: { readonly [Prefix in keyof Kinds]: (repo: Repo, token: Token) => Kinds[Prefix][] } = {
  R: (repo) => [repo],
  PR: (repo) => repo.pulls,
  I: (repo) => repo.issues,
  IC: (repo) => repo.numbered.flatMap((issue) => issue.comments),
  PRR: (repo, { account }) =>
    repo.pulls.flatMap((pull) => pull.reviews).filter((each) => each.isVisibleTo(account)),
  PRRT: (repo) => repo.pulls.flatMap((pull) => pull.threads),
  PRRC: (repo, { account }) =>
    repo.pulls.flatMap((pull) => pull.threads).flatMap((each) => each.commentsFor(account)),
};

export type Lookup = <Prefix extends keyof Kinds>(id: string, ...prefixes: Prefix[]) => Kinds[Prefix];

export function lookupFor(world: World, token: Token): Lookup {
  return (id, ...prefixes) => {
    const repos = world.repos.filter((repo) => repo.roleOf(token.account));
    for (const prefix of prefixes.filter((each) => id.startsWith(`${each}_`))) {
      const members = repos.flatMap((repo) => MEMBERS[prefix](repo, token));
      const member = members.find((each) => nodeId(prefix, each.id) === id);
      if (member) return member;
    }
    throw new ApiError(404, `Could not resolve to a node with the global id of '${id}'`);
  };
}
