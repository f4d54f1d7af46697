import { issuesClosedBy } from '../core/publish/proposal.js';
import type { RepoContext } from '../github/client.js';
import { readIssue } from '../github/issues.js';
import { hasWriteAccess } from '../github/write-access.js';

const MOST_ISSUES = 3;

/** The issues that a text says it closes. Anyone can open one, and a stranger's text is never given to an agent. */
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
