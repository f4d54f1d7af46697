import { association } from '../model/access.js';
import type { Account, Token } from '../model/accounts.js';
import { nodeId, timestamp } from '../model/format.js';
import { REACTIONS, type Post, type Reaction } from '../model/issue.js';
import type { Repo } from '../model/repo.js';
import { byId, connection, type Node, type Page } from './connection.js';

export function actorNode(account: Account): Node | null {
  if (account.login === 'ghost') return null;
  return account.isBot ? { __typename: 'Bot', login: account.slug } : userNode(account);
}

/** Where the schema allows only a user, a bot appears as one and keeps its suffix. */
export function userNode({ login }: Account): Node {
  return { __typename: 'User', login };
}

function reactionNode({ author, content, createdAt }: Reaction): Node {
  return {
    content: Object.keys(REACTIONS).find((name) => REACTIONS[name] === content),
    createdAt: timestamp(createdAt),
    user: userNode(author),
  };
}

/** The fields that issues, pull requests, reviews and comments share. */
export function postFields(prefix: string, post: Post, repo: Repo, token: Token): Node {
  return {
    id: nodeId(prefix, post.id),
    fullDatabaseId: String(post.id),
    url: post.url,
    body: post.body,
    author: actorNode(post.author),
    authorAssociation: association(repo, post.author),
    viewerDidAuthor: post.author === token.account,
    createdAt: timestamp(post.createdAt),
    updatedAt: timestamp(post.updatedAt),
    lastEditedAt: timestamp(post.editedAt),
    reactionGroups: () =>
      Object.entries(REACTIONS).map(([content, spelling]) => {
        const first = post.reactions.find((each) => each.content === spelling);
        return { content, createdAt: timestamp(first?.createdAt ?? null) };
      }),
    reactions: (args: Page) => connection(post.reactions, args, reactionNode, byId),
  };
}
