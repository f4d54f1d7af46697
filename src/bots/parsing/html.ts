import { maskCode } from './markdown.js';

/** What stands in Markdown for each tag and entity that a bot gets from rendering its own text as HTML. */
const MARKDOWN: Partial<Record<string, string>> = {
  '<code>': '`',
  '</code>': '`',
  '<li>': '- ',
  '&lt;': '<',
  '&gt;': '>',
  '&amp;': '&',
  '&quot;': '"',
  '&#39;': "'",
  '&#x27;': "'",
};
const MARKUP = /<\/?(?:code|p|pre|ul|ol|li|b|i|em|strong)>|&(?:lt|gt|amp|quot|#39|#x27);/g;

/** Rewrites simple HTML outside code as Markdown. Call it last, since what it unescapes can look like markup. */
export function withoutHtml(text: string): string {
  let result = '';
  let position = 0;
  for (const { 0: markup, index } of maskCode(text).matchAll(MARKUP)) {
    result += text.slice(position, index) + (MARKDOWN[markup] ?? '');
    position = index + markup.length;
  }
  return (result + text.slice(position)).trim();
}
