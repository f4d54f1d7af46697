import { quoteCode, quotePlain } from '../quote.js';
import { isTestPath } from '../triage/paths.js';
import { counted, listed } from '../words.js';
import type { ChangeDescription } from './change-description.js';
import { paragraphs, quoteProse } from './markdown.js';
import { issuesClosedBy, type Proposal } from './proposal.js';
import { fillTemplate } from './template.js';

const LONGEST_TITLE = 120;
const LONGEST_SUMMARY = 4000;
const LONGEST_SECTIONS_TOTAL = 10_000;
const VERBS = { added: 'adds', modified: 'edits', renamed: 'renames', deleted: 'deletes' };

/** The agent's title, or else the first commit's subject. */
export function titleOf({ commits }: Proposal, described: ChangeDescription | null): string {
  const subject = commits[0]?.message.split('\n')[0] ?? '';
  return quotePlain(described?.title ?? subject, LONGEST_TITLE) || 'Untitled change';
}

export function summaryOf(
  proposal: Proposal,
  described: ChangeDescription | null,
  template: string | null,
): string {
  const summary = described ? quoteProse(described.summary, LONGEST_SUMMARY) : summaryFromDiff(proposal);
  const sections = (described?.sections ?? []).map(({ heading, text }, _index, { length }) => ({
    heading,
    text: quoteProse(text, Math.floor(LONGEST_SECTIONS_TOTAL / length)),
  }));
  // Quoting disables "Closes #12", so the issues that the commit messages close are listed again.
  const closed = issuesClosedBy(proposal.commits.map(({ message }) => message).join('\n'));
  return paragraphs([
    template === null ? summary : fillTemplate(template, summary, sections),
    closed.map((number) => `Closes #${number}.`).join(' '),
  ]);
}

function summaryFromDiff({ files, commits }: Proposal): string {
  const changes = Object.entries(VERBS).flatMap(([status, verb]) => {
    const paths = files.filter((file) => file.status === status).map(({ path }) => quoteCode(path));
    return paths.length === 0 ? [] : `${verb} ${listed(paths)}`;
  });
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0);
  const tests = files.filter(({ path }) => isTestPath(path)).length;
  const commitMessage = (commits[0]?.message ?? '').replace(/^[\w-]+-by: .*/gim, '');
  return paragraphs([
    commits.length === 1 && quoteProse(commitMessage, LONGEST_SUMMARY),
    `This change ${changes.join('; it ')}. In ${counted(files.length, 'file')} it adds ` +
      `${counted(total('added'), 'line')} and removes ${total('removed')}. ` +
      `It touches ${tests === 0 ? 'no test file' : counted(tests, 'test file')}.`,
  ]);
}
