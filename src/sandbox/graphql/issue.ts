import type { Token } from '../model/accounts.js';
import { nodeId, timestamp } from '../model/format.js';
import type { Comment, Issue } from '../model/issue.js';
import type { Label } from '../model/repo.js';
import { postFields } from './actors.js';
import { connection, type Node, type Page } from './connection.js';
import { repoNode } from './repo.js';

export interface Ordering {
  orderBy?: { field: string; direction: 'ASC' | 'DESC' } | null;
}

export function ordered<Item extends Issue | Comment>(
  items: Item[],
  args: Page & Ordering,
  toNode: (item: Item) => Node,
): Node {
  const { field = 'CREATED_AT', direction = 'ASC' } = args.orderBy ?? {};
  const sign = direction === 'ASC' ? 1 : -1;
  const rank = (item: Item): number => (field === 'UPDATED_AT' ? item.updatedAt : item.id);
  const sorted = items.toSorted((one, other) => sign * (rank(one) - rank(other) || one.id - other.id));
  return connection(sorted, args, toNode, (item) => sign * item.id);
}

export function labelNode(label: Label): Node {
  return { __typename: 'Label', ...label, id: nodeId('LA', label.id) };
}

export function commentNode(comment: Comment, token: Token): Node {
  return { __typename: 'IssueComment', ...postFields('IC', comment, comment.issue.repo, token) };
}

export function issueNode(issue: Issue, token: Token): Node {
  const { repo } = issue;
  return {
    __typename: 'Issue',
    ...postFields('I', issue, repo, token),
    number: issue.number,
    title: issue.title,
    state: issue.isOpen ? 'OPEN' : 'CLOSED',
    closed: !issue.isOpen,
    closedAt: timestamp(issue.closedAt),
    locked: false,
    repository: () => repoNode(repo, token),
    labels: (args: Page) => connection(issue.labels, args, (name) => labelNode(repo.label(name)), String),
    comments: (args: Page & Ordering) =>
      ordered(issue.comments, args, (comment) => commentNode(comment, token)),
  };
}
