import { quoteCode, quotePlain } from '../texts/quote.js';
import { isTestPath } from '../triage/paths.js';
import { counted, listed } from '../words.js';
import type { Account } from './account.js';
import { paragraphs, quoteProse } from './markdown.js';
import { issuesClosedBy, type Proposal } from './proposal.js';
import { fillTemplate } from './template.js';

const LONGEST_TITLE = 120;
const LONGEST_SUMMARY = 4000;
const ALL_SECTIONS = 10_000;
const VERBS = { added: 'adds', modified: 'edits', renamed: 'renames', deleted: 'deletes' };

/** Without an agent's title, the first commit's subject. */
export function titleOf({ commits }: Proposal, account: Account | null): string {
  const subject = commits[0]?.message.split('\n')[0] ?? '';
  return quotePlain(account?.title ?? subject, LONGEST_TITLE) || 'Untitled change';
}

export function summaryOf(proposal: Proposal, account: Account | null, template: string | null): string {
  const summary = account ? quoteProse(account.summary, LONGEST_SUMMARY) : summaryFromDiff(proposal);
  const sections = (account?.sections ?? []).map(({ heading, text }, _index, { length }) => ({
    heading,
    text: quoteProse(text, Math.floor(ALL_SECTIONS / length)),
  }));
  // Quoted text closes nothing, so the author's own links are repeated.
  const closed = issuesClosedBy(proposal.commits.map(({ message }) => message).join('\n'));
  return paragraphs([
    template === null ? summary : fillTemplate(template, summary, sections),
    closed.map((number) => `Closes #${number}.`).join(' '),
  ]);
}

function summaryFromDiff({ files, commits }: Proposal): string {
  const deeds = Object.entries(VERBS).flatMap(([status, verb]) => {
    const paths = files.filter((file) => file.status === status).map(({ path }) => quoteCode(path));
    return paths.length === 0 ? [] : `${verb} ${listed(paths)}`;
  });
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0);
  const tests = files.filter(({ path }) => isTestPath(path)).length;
  const authorsWords = (commits[0]?.message ?? '').replace(/^[\w-]+-by: .*/gim, '');
  return paragraphs([
    commits.length === 1 && quoteProse(authorsWords, LONGEST_SUMMARY),
    `This change ${deeds.join('; it ')}. In ${counted(files.length, 'file')} it adds ` +
      `${counted(total('added'), 'line')} and removes ${total('removed')}. ` +
      `It touches ${tests === 0 ? 'no test file' : counted(tests, 'test file')}.`,
  ]);
}
