import { association } from '../model/access.js';
import type { Account, Token } from '../model/accounts.js';
import { nodeId, timestamp } from '../model/format.js';
import type { Post, Reaction } from '../model/issue.js';
import type { Repo } from '../model/repo.js';
import { byId, connection, type Node, type Page } from './connection.js';

export const REACTIONS: Readonly<Record<string, string>> = {
  THUMBS_UP: '+1',
  THUMBS_DOWN: '-1',
  LAUGH: 'laugh',
  HOORAY: 'hooray',
  CONFUSED: 'confused',
  HEART: 'heart',
  ROCKET: 'rocket',
  EYES: 'eyes',
};

export function actorNode(account: Account | null | undefined, token: Token): Node | null {
  if (!account || account.login === 'ghost') return null;
  const user = userNode(account, token);
  return account.isBot
    ? { ...user, __typename: 'Bot', id: nodeId('BOT', account.id), login: account.slug }
    : user;
}

/** Where the schema allows only a user, a bot appears as one and keeps its suffix. */
export function userNode(account: Account, token: Token): Node {
  return {
    __typename: 'User',
    id: nodeId('U', account.id),
    databaseId: account.id,
    login: account.login,
    name: null,
    email: '',
    isViewer: account === token.account,
  };
}

export function ownerNode({ owner, isInOrganization }: Repo): Node {
  return { __typename: isInOrganization ? 'Organization' : 'User', login: owner };
}

export function reactionNode({ id, author, content, createdAt }: Reaction, token: Token): Node {
  return {
    id: nodeId('REA', id),
    databaseId: id,
    content: Object.keys(REACTIONS).find((name) => REACTIONS[name] === content),
    createdAt: timestamp(createdAt),
    user: userNode(author, token),
  };
}

/** The fields that issues, pull requests, reviews and comments share. */
export function postFields(prefix: string, post: Post, repo: Repo, token: Token): Node {
  return {
    id: nodeId(prefix, post.id),
    databaseId: post.id,
    fullDatabaseId: String(post.id),
    url: post.url,
    body: post.body,
    author: actorNode(post.author, token),
    authorAssociation: association(repo, post.author),
    viewerDidAuthor: post.author === token.account,
    createdAt: timestamp(post.createdAt),
    publishedAt: timestamp(post.createdAt),
    updatedAt: timestamp(post.updatedAt),
    lastEditedAt: timestamp(post.editedAt),
    isMinimized: false,
    reactionGroups: () =>
      Object.entries(REACTIONS).map(([content, spelling]) => {
        const first = post.reactions.find((each) => each.content === spelling);
        return { content, createdAt: timestamp(first?.createdAt ?? null) };
      }),
    reactions: (args: Page & { content?: string }) => {
      const { content } = args;
      const reactions = post.reactions.filter((each) => !content || each.content === REACTIONS[content]);
      return connection(reactions, args, (reaction) => reactionNode(reaction, token), byId);
    },
  };
}
