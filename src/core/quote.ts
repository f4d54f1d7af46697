import { redact } from './redact.js';
import { oneLine, shorten } from './words.js';

const ZERO_WIDTH_SPACE = '\u200b';

/**
 * GitHub or a bot acts on these in a comment or a commit message: mentions, issue references, closing keywords,
 * HTML comments, images, `[skip ci]` and slash commands.
 */
const TRIGGERS = [
  /@(?=\w)/g,
  /#(?=\d)/g,
  /&(?=(?:commat|num|#x[\da-f]+);)/gi,
  /\bGH(?=-\d)/gi,
  /\b(?:clo|fi|resol)(?=(?:se[sd]?|x(?:e[sd])?|ve[sd]?):?\s+https?:)/gi,
  /<(?=!--)/g,
  /!(?=\[)/g,
  /\[(?=(?:skip|no|ci|actions)[\s-]+(?:ci|skip|actions)\])/gi,
  /^[ \t]*\/(?=\w)/gm,
];

/** Removes secrets, and breaks each trigger with a zero-width space so that nothing acts on it. */
function defuse(text: string): string {
  return TRIGGERS.reduce((result, trigger) => result.replace(trigger, `$&${ZERO_WIDTH_SPACE}`), redact(text));
}

/** Makes text that togreen did not write safe for one line of a commit message. */
export function quotePlain(text: string, length: number): string {
  return oneLine(defuse(text), length);
}

/** Makes such text safe for one line of Markdown, where it pings nobody, closes no issue and forges no marker. */
export function quoteLine(text: string, length = 300): string {
  // Markdown may pair the backticks differently, so a tag is broken even inside what looks like code.
  // Otherwise `<details>` could fold away the rest of the comment.
  return quotePlain(text, length).replace(
    /(`[^`]*`)|</g,
    (_match, code?: string) => code?.replace(/<(?=[a-z/!?])/gi, `<${ZERO_WIDTH_SPACE}`) ?? '&lt;',
  );
}

/** Puts such text in a fenced code block, which the text cannot close. */
export function quoteBlock(text: string, length = 3000, language = 'text'): string {
  const safe = shorten(defuse(text), length).replace(/`{3,}/g, (run) => run.split('').join(ZERO_WIDTH_SPACE));
  return `\`\`\`${language}\n${safe}\n\`\`\``;
}

export function quoteCode(text: string): string {
  return `\`${quotePlain(text, 160).replaceAll('`', "'")}\``;
}
