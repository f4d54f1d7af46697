export interface RepoRef {
  /** The web host, with its port if it has one: `github.com`. */
  host: string;
  owner: string;
  repo: string;
}

export interface PullRef extends RepoRef {
  number: number;
}

/** What the id of each workflow in a repository starts with. */
export function idPrefixOf({ host, owner, repo }: RepoRef): string {
  return `togreen/${host}/${owner}/${repo}/`.toLowerCase();
}

export function workflowIdOf(ref: PullRef): string {
  return `${idPrefixOf(ref)}${ref.number}`;
}

/** A worker holds the token of one host, so each host has its own queue. */
export function taskQueueOf(host: string): string {
  return `togreen/${host}`.toLowerCase();
}

export function nameOf({ owner, repo, number }: PullRef): string {
  return `${owner}/${repo}#${number}`;
}
