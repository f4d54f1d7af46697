import type { Facts } from '../../core/pull/facts.js';

/** Tells whether a SHA names the head. Bots shorten SHAs, but not below seven characters. */
export function isHead(sha: string | null | undefined, { pull }: Facts): boolean {
  return typeof sha === 'string' && sha.length >= 7 && pull.head.startsWith(sha);
}

/** The full SHA for a shortened one, where the pull request still has that commit. */
export function fullSha(sha: string, facts: Facts): string {
  if (isHead(sha, facts)) return facts.pull.head;
  return facts.commits.find((commit) => commit.sha.startsWith(sha))?.sha ?? sha;
}
