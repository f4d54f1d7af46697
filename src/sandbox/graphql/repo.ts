import { authorize } from '../model/access.js';
import type { Token } from '../model/accounts.js';
import { found, NotModelled } from '../model/errors.js';
import { nodeId } from '../model/format.js';
import type { Issue } from '../model/issue.js';
import type { Repo } from '../model/repo.js';
import { ownerNode } from './actors.js';
import { byId, connection, type Node, type Page } from './connection.js';
import { objectNode, refNode } from './git-objects.js';
import { issueNode, labelNode, ordered, type Ordering } from './issue.js';
import { pullNode } from './pull.js';

interface Listing extends Page, Ordering {
  states?: string[] | null;
  labels?: string[] | null;
}

export function repoNode(repo: Repo, token: Token): Node {
  return {
    __typename: 'Repository',
    id: nodeId('R', repo.id),
    databaseId: repo.id,
    name: repo.name,
    nameWithOwner: repo.fullName,
    owner: ownerNode(repo),
    url: repo.url,
    isPrivate: repo.isPrivate,
    isInOrganization: repo.isInOrganization,
    isArchived: repo.isArchived,
    isFork: repo.parent !== undefined,
    parent: () => (repo.parent ? repoNode(repo.parent, token) : null),
    hasIssuesEnabled: repo.hasIssues,
    deleteBranchOnMerge: repo.deleteBranchOnMerge,
    mergeCommitAllowed: repo.mergeMethods.includes('merge'),
    squashMergeAllowed: repo.mergeMethods.includes('squash'),
    rebaseMergeAllowed: repo.mergeMethods.includes('rebase'),
    // The schema says that this is null for an App.
    viewerPermission: token.account.isBot ? null : (repo.roleOf(token.account)?.toUpperCase() ?? null),
    defaultBranchRef: () => refNode(repo, repo.defaultBranch, token),
    ref: ({ qualifiedName }: { qualifiedName: string }) =>
      refNode(repo, qualifiedName.replace(/^refs\/heads\//, ''), token),
    object: ({ expression, oid }: { expression?: string; oid?: string }) =>
      objectNode(repo, expression ?? oid ?? '', token),
    label: ({ name }: { name: string }) => {
      const label = repo.labels.get(name.toLowerCase());
      return label ? labelNode(label) : null;
    },
    labels: (args: Page) => connection([...repo.labels.values()], args, labelNode, byId),
    ...pullFields(repo, token),
    ...issueFields(repo, token),
  };
}

function pullFields(repo: Repo, token: Token): Node {
  return {
    pullRequest: ({ number }: { number: number }) => {
      authorize(token, repo, 'pull_requests:read');
      const pull = repo.pull(number);
      return pullNode(found(pull, `Could not resolve to a PullRequest with the number of ${number}.`), token);
    },
    pullRequests: (args: Listing & { headRefName?: string | null; baseRefName?: string | null }) => {
      authorize(token, repo, 'pull_requests:read');
      const { states, labels, headRefName, baseRefName } = args;
      const pulls = repo.pulls
        .filter((pull) => (!states || states.includes(pull.state.toUpperCase())) && hasAny(pull, labels))
        .filter(({ branch, base }) => branch === (headRefName ?? branch) && base === (baseRefName ?? base));
      return ordered(pulls, args, (pull) => pullNode(pull, token));
    },
  };
}

function issueFields(repo: Repo, token: Token): Node {
  return {
    issue: ({ number }: { number: number }) => {
      authorize(token, repo, 'issues:read');
      const issue = repo.issues.find((each) => each.number === number);
      return issueNode(found(issue, `Could not resolve to an Issue with the number of ${number}.`), token);
    },
    issues: (args: Listing & { filterBy?: Listing & { createdBy?: string; since?: string } }) => {
      authorize(token, repo, 'issues:read');
      const filter = { states: args.states, labels: args.labels, ...args.filterBy };
      const { states, labels, createdBy, since } = filter;
      const other = ['assignee', 'mentioned', 'milestone', 'milestoneNumber', 'type'].find(
        (key) => key in filter,
      );
      if (other) throw new NotModelled(`IssueFilters.${other}`);
      const issues = repo.issues
        .filter(
          (issue) => (!states || states.includes(issue.isOpen ? 'OPEN' : 'CLOSED')) && hasAny(issue, labels),
        )
        .filter(({ author }) => !createdBy || author.login === createdBy)
        .filter(({ updatedAt }) => !since || updatedAt >= Date.parse(since));
      return ordered(issues, args, (issue) => issueNode(issue, token));
    },
  };
}

function hasAny(issue: Issue, labels: Listing['labels']): boolean {
  return (
    !labels ||
    labels.some((wanted) => issue.labels.some((label) => label.toLowerCase() === wanted.toLowerCase()))
  );
}
