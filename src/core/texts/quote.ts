import { redact } from '../redact.js';
import { oneLine, shorten } from '../words.js';

const BREAK = '\u200b';

/** Everything that GitHub or a bot acts on, in a comment or a commit message. A break goes after each match. */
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

function defuse(text: string): string {
  return TRIGGERS.reduce((result, trigger) => result.replace(trigger, `$&${BREAK}`), redact(text));
}

/** Outside text for one line of a commit message. */
export function quotePlain(text: string, length: number): string {
  return oneLine(defuse(text), length);
}

/** Outside text for one line of Markdown. It pings nobody, closes no issue and forges no marker. */
export function quoteLine(text: string, length = 300): string {
  return quotePlain(text, length).replace(/(`[^`]*`)|</g, (_match, code?: string) => code ?? '&lt;');
}

/** Outside text as a fenced block that it cannot leave. */
export function quoteBlock(text: string, length = 3000, language = 'text'): string {
  const safe = shorten(defuse(text), length).replace(/`{3,}/g, (run) => run.split('').join(BREAK));
  return `\`\`\`${language}\n${safe}\n\`\`\``;
}

export function quoteCode(text: string): string {
  return `\`${quotePlain(text, 160).replaceAll('`', "'")}\``;
}
