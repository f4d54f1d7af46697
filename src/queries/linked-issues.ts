import { issuesClosedBy } from '../core/publish/proposal.js';
import type { RepoContext } from '../github/client.js';
import { readIssue } from '../github/issues.js';
import { hasWriteAccess } from '../github/write-access.js';

const MOST_ISSUES = 3;

/**
 * Reads the issues that a text says it closes. Anyone can open an issue, so only those by people with write access
 * are returned for an agent to read.
 */
export async function readLinkedIssues(ctx: RepoContext, text: string): Promise<string | null> {
  const numbers = issuesClosedBy(text, ctx.ref)
    .toSorted((one, other) => one - other)
    .slice(0, MOST_ISSUES);
  const texts = await Promise.all(
    numbers.map(async (number) => {
      const issue = await readIssue(ctx, number);
      return issue && (await hasWriteAccess(ctx, issue.author)) ? issue.text : '';
    }),
  );
  return texts.filter(Boolean).join('\n\n') || null;
}
