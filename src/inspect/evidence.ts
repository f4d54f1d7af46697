import { homeOf, privateDir } from '../config/home.js';
import type { Finding } from '../core/finding.js';
import type { RepoEvidence } from '../core/triage/evidence.js';
import type { PullContext } from '../github/client.js';
import { Clone } from '../workspace/clone.js';
import { gatherEvidence } from '../workspace/evidence.js';
import type { Access } from './access.js';

export function openClone({ env, token }: Access, { ref, signal }: PullContext, url: string): Promise<Clone> {
  return Clone.open(privateDir(homeOf(env).cacheDir), ref, { url, token }, signal);
}

export async function readEvidence(
  clone: Clone,
  head: string,
  findings: Finding[],
): Promise<Map<string, RepoEvidence>> {
  await fetchReviewed(clone, head, findings);
  return gatherEvidence(clone.git, head, findings);
}

/** The head, and the commits that the findings were made on, whose lines may have moved since. */
export async function fetchReviewed(clone: Clone, head: string, findings: Finding[]): Promise<void> {
  await clone.fetch(head);
  await clone.fetchIfThere(
    findings.flatMap(({ commit }) => (commit && commit !== head && commit.length >= 40 ? commit : [])),
  );
}
