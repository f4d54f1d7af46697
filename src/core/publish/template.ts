import type { ChangeDescription } from './change-description.js';
import { paragraphs } from './markdown.js';

export const TEMPLATE_PATHS = ['.github/', '', 'docs/'].flatMap((folder) =>
  ['pull_request_template.md', 'PULL_REQUEST_TEMPLATE.md'].map((name) => folder + name),
);

/** Matches headings. It also matches whole comments and code blocks, so that a heading inside one is skipped. */
const HEADING = /<!--[^]*?-->|^```[^]*?^```|^(?:#{1,6} +(.+)|\*\*(.+)\*\*:? *)$/gm;
const ASKS_FOR_SUMMARY = /^(summary|descri|overview|what|changes|proposed changes|purpose)/;

/**
 * Puts each text under its heading. The whole template is kept, and no box is ticked, since only the author can
 * vouch for one. The caller must have quoted the texts.
 */
export function fillTemplate(
  template: string,
  summary: string,
  sections: ChangeDescription['sections'],
): string {
  const form = template.replaceAll('\r\n', '\n').trim();
  const headings = [...form.matchAll(HEADING)].map(([, hashed, bold]: (string | undefined)[]) =>
    nameOf(hashed ?? bold),
  );
  const texts = new Map(sections.map(({ heading, text }) => [nameOf(heading), text]));
  texts.delete('');
  const summaryHeading = headings.find((name) => ASKS_FOR_SUMMARY.test(name));
  if (summaryHeading !== undefined && !texts.has(summaryHeading)) texts.set(summaryHeading, summary);
  const isSummaryPlaced = summaryHeading !== undefined || texts.has(headings.find(Boolean) ?? '');

  const filled = form.replace(HEADING, (match, hashed?: string, bold?: string) => {
    const name = nameOf(hashed ?? bold);
    const text = texts.get(name);
    texts.delete(name);
    return text === undefined ? match : `${match}\n\n${text}\n`;
  });
  return paragraphs([!isSummaryPlaced && summary, filled.replace(/\n{3,}/g, '\n\n').trim()]);
}

function nameOf(heading = ''): string {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}
