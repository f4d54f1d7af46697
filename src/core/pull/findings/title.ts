import { oneLine } from '../../words.js';

/** A title is found well within these limits. They bound the work that a hostile body can cause. */
const MAX_LINES = 2000;
const MAX_LINE = 1000;

const FENCE = /^[\s>]*(`{3,}(?!.*`)|~{3,})/;
const CODE_SPAN = /(`[^`]+`)/;
/** Only HTML's own tags are markup, because prose also writes types such as `List<T>` without backticks. */
const TAG =
  /<\/?(?:a|b|blockquote|br|code|d[dl]|details|div|em|h[1-6]|i|img|kbd|li|[ou]l|p|picture|pre|source|span|strong|su[bp]|summary|table|t[dhr])(?:\s[^<>]*)?\/?>/g;
const UNSEEN = /<!--.*?(?:-->|$)|!\[[^[\]]*\]\([^()]*\)|^\[[^[\]]*\]: .*/g;
const LINK = /(?<!\w)\[([^[\]]*)\]\([^()]*(?:\)|$)/g;
const LINE_MARKS = /^(?:\s*(?:>|#+ |[-*] |\d+\\\. |\[![A-Z]+\]))+/;
/** Labels in italics, such as a severity, a bare address and a table's row say little about the finding. */
const NO_SENTENCE = /^(?:_[^_]+_(?: \| _[^_]+_)*$|https?:\S+$|\|)/;

function plainText(line: string): string {
  const parts = line.slice(0, MAX_LINE).split(CODE_SPAN);
  // Code is set aside by number, because a link or a comment can have code inside it.
  return parts
    .map((part, index) => (index % 2 === 0 ? part : `\ue000${index}\ue000`))
    .join('')
    .replace(UNSEEN, '')
    .replace(TAG, '')
    .replace(LINK, '$1')
    .replace(LINE_MARKS, '')
    .replaceAll('**', '')
    .replace(/\ue000(\d+)\ue000/g, (_, index: string) => parts[Number(index)] ?? '')
    .trim();
}

/** Returns the first line of prose as plain text. Code, labels and collapsed blocks serve only if there is none. */
export function titleOf(body: string): string {
  let fallback = '';
  let fence: string | undefined;
  let depth = 0;
  for (const line of body.split('\n', MAX_LINES)) {
    const marks = FENCE.exec(line.slice(0, MAX_LINE))?.[1];
    if (marks !== undefined) {
      if (fence === undefined) fence = marks;
      else if (marks.startsWith(fence)) fence = undefined;
      continue;
    }
    if (fence === undefined && /^\s*<details\b/.test(line)) depth++;
    const text = plainText(line);
    if (/\p{L}/u.test(text)) {
      if (fence === undefined && depth === 0 && !NO_SENTENCE.test(text)) return oneLine(text, 100);
      fallback ||= text;
    }
    if (fence === undefined && depth > 0 && line.includes('</details>')) depth--;
  }
  return oneLine(fallback, 100);
}
