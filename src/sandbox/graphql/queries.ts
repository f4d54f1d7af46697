import type { Token } from '../model/accounts.js';
import { found, NotModelled } from '../model/errors.js';
import type { World } from '../model/world.js';
import { userNode } from './actors.js';
import type { Node } from './connection.js';
import { commentNode, issueNode } from './issue.js';
import { lookupFor } from './lookup.js';
import { pullNode } from './pull.js';
import { repoNode } from './repo.js';
import { reviewNode, threadCommentNode, threadNode } from './reviews.js';

export function queries(world: World, token: Token): Node {
  const lookup = lookupFor(world, token);
  const node = (id: string): Node => {
    const prefix = /^[A-Z]+(?=_)/.exec(id)?.[0] ?? 'R';
    if (prefix === 'R') return repoNode(lookup(id, prefix), token);
    if (prefix === 'PR') return pullNode(lookup(id, prefix), token);
    if (prefix === 'I') return issueNode(lookup(id, prefix), token);
    if (prefix === 'IC') return commentNode(lookup(id, prefix), token);
    if (prefix === 'PRR') return reviewNode(lookup(id, prefix), token);
    if (prefix === 'PRRT') return threadNode(lookup(id, prefix), token);
    if (prefix === 'PRRC') return threadCommentNode(lookup(id, prefix), token);
    throw new NotModelled(`looking up the node ${id}`);
  };
  const nodeOrError = (id: string): unknown => {
    try {
      return node(id);
    } catch (error) {
      return error;
    }
  };
  return {
    viewer: userNode(token.account, token),
    user: ({ login }: { login: string }) => {
      const account = world.accounts.find(login);
      const message = `Could not resolve to a User with the login of '${login}'.`;
      return userNode(found(account?.isBot ? undefined : account, message), token);
    },
    repository: ({ owner, name }: { owner: string; name: string }) => {
      const repo = world.visibleRepo(`${owner}/${name}`, token.account);
      return repoNode(
        found(repo, `Could not resolve to a Repository with the name '${owner}/${name}'.`),
        token,
      );
    },
    node: ({ id }: { id: string }) => node(id),
    nodes: ({ ids }: { ids: string[] }) => ids.map(nodeOrError),
  };
}
