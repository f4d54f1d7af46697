import type { Finding } from '../core/pull/finding.js';
import { workflowIdOf } from '../core/pull-ref.js';
import type { RepoEvidence } from '../core/triage/evidence.js';
import { fetchReviewed, readEvidence } from '../queries/evidence.js';
import type { Clone } from '../git/clone.js';
import { fetchFiles } from '../git/fetch.js';
import { type Context, recentReading } from './context.js';

/** A search costs the same for one finding as for all, so the first at a head is made for all that are open. */
export async function evidenceFor(
  context: Context,
  clone: Clone,
  head: string,
  findings: Finding[],
): Promise<Map<string, RepoEvidence>> {
  const key = `${workflowIdOf(context.ref)} ${head}`;
  const known = context.memory.evidence.get(key);
  if (known && findings.every(({ id }) => known.has(id))) {
    // The commits are fetched again, since the clone may have been deleted after the last search.
    await fetchReviewed(clone, head, findings);
    return known;
  }

  const open = (await recentReading(context, head)).findings.filter(({ isOpen }) => isOpen);
  // The agent will need a checkout, and one fetch of all files is quicker than three of some.
  await clone.fetch(head);
  await fetchFiles(clone.git, [head]);
  const evidence = await readEvidence(clone, head, [...open, ...findings]);
  context.memory.evidence.set(key, evidence);
  return evidence;
}
