export interface RepoRef {
  /** The web host, with its port if it has one: `github.com`. */
  host: string;
  owner: string;
  repo: string;
}

export interface PullRef extends RepoRef {
  number: number;
}

export function workflowIdOf({ host, owner, repo, number }: PullRef): string {
  return `togreen/${host}/${owner}/${repo}/${number}`.toLowerCase();
}

/** A worker holds the token of one host, so each host has its own queue. */
export function taskQueueOf(host: string): string {
  return `togreen/${host}`.toLowerCase();
}

export function nameOf({ owner, repo, number }: PullRef): string {
  return `${owner}/${repo}#${number}`;
}
