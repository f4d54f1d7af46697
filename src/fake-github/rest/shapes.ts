import { association } from '../model/access.js';
import { COPILOT, type Account } from '../model/accounts.js';
import { nodeId, timestamp } from '../model/format.js';
import type { Commit, Signature } from '../model/git.js';
import type { Issue, Post } from '../model/issue.js';
import type { Label, Repo } from '../model/repo.js';
import type { World } from '../model/world.js';
import type { Json } from './call.js';

const USER_LINKS =
  'avatar events followers following gists organizations received_events repos starred subscriptions';
const REPO_LINKS = `archive assignees blobs branches collaborators comments commits compare contents contributors
  deployments downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels
  languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`;

/** The `…_url` properties that the schemas require. Nothing needs to follow them. */
export function links(url: string, names: string): Json {
  return Object.fromEntries(names.split(/\s+/).map((name) => [`${name}_url`, `${url}/${name}`]));
}

export function apiUrl(repo: Repo, path = ''): string {
  return `${repo.world.url}/repos/${repo.fullName}${path}`;
}

export function userJson(world: World, { id, login, isBot }: Account): Json {
  const url = `${world.url}/users/${encodeURIComponent(login)}`;
  return {
    login,
    id,
    node_id: nodeId(isBot ? 'BOT' : 'U', id),
    type: isBot ? 'Bot' : 'User',
    site_admin: false,
    gravatar_id: '',
    url,
    html_url: `${world.url}/${encodeURIComponent(login)}`,
    ...links(url, USER_LINKS),
  };
}

/** On inline comments and in review requests, Copilot goes by another login. */
export function reviewerJson(world: World, account: Account): Json {
  return { ...userJson(world, account), ...(account.login === COPILOT && { login: 'Copilot' }) };
}

export function repoJson(repo: Repo): Json {
  const openIssues = repo.numbered.filter(({ isOpen }) => isOpen).length;
  const createdAt = timestamp(repo.createdAt);
  return {
    id: repo.id,
    node_id: nodeId('R', repo.id),
    name: repo.name,
    full_name: repo.fullName,
    owner: {
      ...userJson(repo.world, repo.world.account(repo.owner)),
      type: repo.isInOrganization ? 'Organization' : 'User',
    },
    private: repo.isPrivate,
    fork: repo.parent !== undefined,
    archived: repo.isArchived,
    default_branch: repo.defaultBranch,
    url: apiUrl(repo),
    html_url: repo.url,
    clone_url: repo.cloneUrl,
    git_url: repo.cloneUrl,
    ssh_url: repo.cloneUrl,
    svn_url: repo.url,
    has_issues: repo.hasIssues,
    open_issues: openIssues,
    open_issues_count: openIssues,
    ...links(apiUrl(repo), REPO_LINKS),
    ...all(createdAt, 'created_at updated_at pushed_at'),
    ...all(null, 'description homepage language license mirror_url'),
    ...all(false, 'disabled has_discussions has_downloads has_pages has_projects has_wiki'),
    ...all(0, 'forks forks_count size stargazers_count watchers watchers_count'),
  };
}

export function all(value: unknown, names: string): Json {
  return Object.fromEntries(names.split(' ').map((name) => [name, value]));
}

export function labelJson(repo: Repo, label: Label): Json {
  const url = apiUrl(repo, `/labels/${encodeURIComponent(label.name)}`);
  return {
    ...label,
    node_id: nodeId('LA', label.id),
    url,
    default: false,
    archived_at: null,
    archived_by: null,
  };
}

export function postJson(prefix: string, post: Post, repo: Repo): Json {
  return {
    id: post.id,
    node_id: nodeId(prefix, post.id),
    html_url: post.url,
    body: post.body,
    user: userJson(repo.world, post.author),
    author_association: association(repo, post.author),
    created_at: timestamp(post.createdAt),
    updated_at: timestamp(post.updatedAt),
  };
}

/** What an issue and a pull request have in common. */
export function numberedJson(prefix: string, issue: Issue): Json {
  const { repo } = issue;
  return {
    ...postJson(prefix, issue, repo),
    number: issue.number,
    title: issue.title,
    body: issue.body || null,
    state: issue.isOpen ? 'open' : 'closed',
    closed_at: timestamp(issue.closedAt),
    labels: issue.labels.map((name) => labelJson(repo, repo.label(name))),
    comments_url: apiUrl(repo, `/issues/${issue.number}/comments`),
    locked: false,
    assignee: null,
    milestone: null,
  };
}

export function commitJson(repo: Repo, { sha, tree, parents, author, committer, message }: Commit): Json {
  const url = apiUrl(repo, `/commits/${sha}`);
  const person = ({ name, email, at }: Signature): Json => ({ name, email, date: timestamp(at) });
  const user = ({ email }: Signature): Json | null => {
    const account = repo.world.accounts.withEmail(email);
    return account ? userJson(repo.world, account) : null;
  };
  return {
    sha,
    node_id: nodeId('C', `${repo.id}:${sha}`),
    url,
    html_url: `${repo.url}/commit/${sha}`,
    comments_url: `${url}/comments`,
    author: user(author),
    committer: user(committer),
    parents: parents.map((parent) => ({ sha: parent, url: apiUrl(repo, `/commits/${parent}`) })),
    commit: {
      url,
      message,
      author: person(author),
      committer: person(committer),
      tree: { sha: tree, url: apiUrl(repo, `/git/trees/${tree}`) },
      comment_count: 0,
    },
  };
}
