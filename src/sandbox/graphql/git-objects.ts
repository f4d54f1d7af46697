import { reaches, type Token } from '../model/accounts.js';
import { nodeId, timestamp } from '../model/format.js';
import type { Commit, Signature } from '../model/git.js';
import type { Repo } from '../model/repo.js';
import type { Protection } from '../model/rules.js';
import { userNode } from './actors.js';
import { checkFields } from './checks.js';
import { connection, type Node, type Page } from './connection.js';

const MAX_TEXT_BYTES = 512_000;

export function objectNode(repo: Repo, expression: string, token: Token): Node | null {
  if (repo.isPrivate) token.require('contents:read');
  const oid = repo.git.resolve(expression);
  return oid ? typedNode(repo, oid, repo.git.typeOf(oid), expression.split(':')[1] ?? '', token) : null;
}

/** The commit is read only when a field needs it, since most queries ask for the id alone. */
export function commitNode(repo: Repo, sha: string, token: Token, known?: Commit): Node {
  const commit = (): Commit => known ?? repo.git.commit(sha);
  const person = ({ name, email, at }: Signature): Node => {
    const account = repo.world.accounts.withEmail(email);
    return { name, email, date: timestamp(at), user: account ? userNode(account, token) : null };
  };
  return {
    __typename: 'Commit',
    id: nodeId('C', `${repo.id}:${sha}`),
    oid: sha,
    abbreviatedOid: sha.slice(0, 7),
    url: `${repo.url}/commit/${sha}`,
    pushedDate: null,
    signature: null,
    message: () => commit().message,
    messageHeadline: () => commit().message.split('\n')[0],
    messageBody: () => commit().message.replace(/^.*\n*/, ''),
    authoredDate: () => timestamp(commit().author.at),
    committedDate: () => timestamp(commit().committer.at),
    author: () => person(commit().author),
    committer: () => person(commit().committer),
    authors: (args: Page) => connection(authorsOf(commit()), args, person, ({ email }) => email),
    parents: (args: Page) =>
      connection(commit().parents, args, (parent) => commitNode(repo, parent, token), String),
    tree: () => typedNode(repo, commit().tree, 'tree', '', token),
    ...checkFields(repo, sha, token),
  };
}

export function refNode(repo: Repo, branch: string, token: Token): Node | null {
  const sha = repo.branches.get(branch);
  if (!sha) return null;
  const [classic] = repo.rulesFor(branch, 'classic');
  return {
    id: nodeId('REF', `${repo.id}:${branch}`),
    name: branch,
    prefix: 'refs/heads/',
    target: commitNode(repo, sha, token),
    refUpdateRule:
      classic && repo.rulesBinding(token.account, branch).includes(classic)
        ? { ...protectionFields(classic), requiresSignatures: classic.signatures ?? false }
        : null,
    branchProtectionRule: () => {
      if (!classic || !reaches(repo.roleOf(token.account), 'admin')) return null;
      token.require('administration:read');
      return {
        ...protectionFields(classic),
        requiresCommitSignatures: classic.signatures ?? false,
        requiresStatusChecks: Boolean(classic.requiredChecks ?? classic.mustBeUpToDate),
        requiresStrictStatusChecks: classic.mustBeUpToDate ?? false,
        requireLastPushApproval: classic.lastPushApproval ?? false,
        dismissesStaleReviews: classic.dismissStaleReviews ?? false,
        isAdminEnforced: !classic.adminsBypass,
      };
    },
  };
}

function protectionFields(rule: Protection): Node {
  return {
    pattern: rule.branch,
    allowsDeletions: false,
    allowsForcePushes: false,
    requiredStatusCheckContexts: rule.requiredChecks ?? [],
    requiredApprovingReviewCount: rule.approvals ?? null,
    requiresCodeOwnerReviews: rule.codeOwnerReview ?? false,
    requiresConversationResolution: rule.resolvedThreads ?? false,
    requiresLinearHistory: rule.linearHistory ?? false,
  };
}

function authorsOf({ author, message }: Commit): Signature[] {
  const trailers = [...message.matchAll(/^Co-authored-by: (.*) <(.*)>$/gim)];
  return [author, ...trailers.map(([, name = '', email = '']) => ({ name, email, at: author.at }))];
}

function typedNode(
  repo: Repo,
  oid: string,
  type: string | undefined,
  path: string,
  token: Token,
): Node | null {
  if (type === 'commit') return commitNode(repo, oid, token);
  if (type === 'tree') {
    const entries = (): Node[] =>
      repo.git.entries(oid).map((entry) => {
        const entryPath = path ? `${path.replace(/\/$/, '')}/${entry.name}` : entry.name;
        const object = (): Node | null => typedNode(repo, entry.oid, entry.type, entryPath, token);
        return { ...entry, mode: parseInt(entry.mode, 8), path: entryPath, object };
      });
    return { __typename: 'Tree', oid, entries };
  }
  const content = repo.git.blob(oid);
  if (!content) return null;
  const isBinary = content.includes(0);
  return {
    __typename: 'Blob',
    oid,
    isBinary,
    byteSize: content.length,
    isTruncated: content.length > MAX_TEXT_BYTES,
    text: isBinary ? null : content.toString('utf8', 0, MAX_TEXT_BYTES),
  };
}
