import { reaches, type Token } from '../model/accounts.js';
import { timestamp } from '../model/format.js';
import type { Commit, Signature } from '../model/git.js';
import type { Repo } from '../model/repo.js';
import type { Protection } from '../model/rules.js';
import { userNode } from './actors.js';
import { checkFields } from './checks.js';
import type { Node } from './connection.js';

const MAX_TEXT_BYTES = 512_000;

export function objectNode(repo: Repo, expression: string, token: Token): Node | null {
  if (repo.isPrivate) token.require('contents:read');
  const oid = repo.git.resolve(expression);
  return oid ? typedNode(repo, oid, repo.git.typeOf(oid), token) : null;
}

/** The commit is read only when a field needs it, since most queries ask for the id alone. */
export function commitNode(repo: Repo, sha: string, token: Token, known?: Commit): Node {
  const commit = (): Commit => known ?? repo.git.commit(sha);
  const author = ({ email }: Signature): Node => {
    const account = repo.world.accounts.withEmail(email);
    return { email, user: account ? userNode(account) : null };
  };
  return {
    __typename: 'Commit',
    oid: sha,
    message: () => commit().message,
    committedDate: () => timestamp(commit().committer.at),
    author: () => author(commit().author),
    ...checkFields(repo, sha, token),
  };
}

export function refNode(repo: Repo, branch: string, token: Token): Node | null {
  const sha = repo.branches.get(branch);
  if (!sha) return null;
  const [classic] = repo.rulesFor(branch, 'classic');
  return {
    name: branch,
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
        requireLastPushApproval: classic.lastPushApproval ?? false,
      };
    },
  };
}

function protectionFields(rule: Protection): Node {
  return {
    requiredStatusCheckContexts: rule.requiredChecks ?? [],
    requiredApprovingReviewCount: rule.approvals ?? null,
    requiresCodeOwnerReviews: rule.codeOwnerReview ?? false,
    requiresConversationResolution: rule.resolvedThreads ?? false,
    requiresLinearHistory: rule.linearHistory ?? false,
  };
}

function typedNode(repo: Repo, oid: string, type: string | undefined, token: Token): Node | null {
  if (type === 'commit') return commitNode(repo, oid, token);
  if (type === 'tree') {
    const entries = (): Node[] =>
      repo.git
        .entries(oid)
        .map(({ name, oid, type }) => ({ name, object: () => typedNode(repo, oid, type, token) }));
    return { __typename: 'Tree', oid, entries };
  }
  const content = repo.git.blob(oid);
  if (!content) return null;
  const isBinary = content.includes(0);
  return {
    __typename: 'Blob',
    oid,
    isTruncated: content.length > MAX_TEXT_BYTES,
    text: isBinary ? null : content.toString('utf8', 0, MAX_TEXT_BYTES),
  };
}
