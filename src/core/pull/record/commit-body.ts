import { shorten } from '../../words.js';
import { LONGEST_LINE, type Trailer } from './trailer.js';

// A commit lists its findings in the order of its trailer, each with what changed indented below it.

const WRAPPED_LINE = /\S.{0,69}(?= |$)|\S+/g;
/**
 * Parsers of conventional commits start the footer at these, even at the `#` of a colour. `BREAKING CHANGE` would
 * also have a major version released.
 */
const FOOTER_START = /BREAKING(?=[ -]CHANGE)|#(?=[\w-]*\d)/gi;
const ITEM = /^- .*((?:\n {2}.*)*)/gm;

/** The room on a line of the list, after its bullet or indentation. */
export const ITEM_WIDTH = LONGEST_LINE - 2;

/** Formats one finding for a commit's body. Both arguments must be single lines. */
export function commitItem(finding: string, summary: string): string {
  const inert = (text: string): string => text.replace(FOOTER_START, '$&\u200b');
  const lines = [inert(finding), ...(inert(summary).match(WRAPPED_LINE) ?? [])];
  return `- ${lines.map((line) => shorten(line, ITEM_WIDTH)).join('\n  ')}`;
}

/** Reads back what the commit changed for each finding. It returns nothing if the list no longer fits the trailer. */
export function summariesIn(message: string, { fixed, partial }: Trailer): Record<string, string> {
  const ids = [...fixed, ...partial];
  const summaries = [...message.matchAll(ITEM)].map(([, lines = '']) => lines.replaceAll('\n  ', ' ').trim());
  if (summaries.length !== ids.length) return {};
  return Object.fromEntries(ids.flatMap((id, index) => (summaries[index] ? [[id, summaries[index]]] : [])));
}
