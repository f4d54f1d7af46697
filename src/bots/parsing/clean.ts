// Removes from any bot's text what a person on GitHub would not see, or would skip.
import { strip, withoutSpareLines } from './markdown.js';
import { outlineOf, type Section } from './outline.js';

const INVISIBLE = /\p{Default_Ignorable_Code_Point}+/gu;
/** Emoji and some scripts need one selector or joiner after a character. */
const JOINER = /^\P{ASCII}(?:\ufe0f?\u200d|\ufe0f|\u200c)$/u;

/** A comment that opens a line hides all that follows until it closes. A link definition can serve as a comment. */
const HIDDEN =
  /^ {0,3}<!--[^]*?(?:-->|(?![^]))|<!--(?:(?!<!--)[^])*?-->|^\[[^[\]\n]{1,100}\]: (?:#|<>)(?: .*)?$/gm;

const TARGET = '\\([^()\\s]{1,2000}\\)';
const IMAGE = '!\\[[^[\\]\\n]{0,200}\\]';
const DECORATION = new RegExp(
  [
    '<a [^<>]*>(?:\\s*<\\/?(?:picture|source|img)\\b[^<>]*>){1,8}\\s*<\\/a>',
    '<\\/?(?:picture|source|img|blockquote|dl|dd|br)\\b[^<>]*>|&nbsp;',
    `\\[${IMAGE}${TARGET}\\]${TARGET}`,
    `${IMAGE}(?=\\([^()\\s]{0,300}(?:\\.svg|shields\\.io|badge))${TARGET}`,
  ].join('|'),
  'g',
);

/** These are whole lines: empty wrappers, small print that is only links, and requests for feedback. */
const FOOTER = new RegExp(
  [
    '^(?:<\\/?(?:div|p|sub|sup)(?: [^<>\\n]*)?> *)+$',
    `^<su[bp]>(?:\\[[^[\\]\\n]{1,80}\\]${TARGET}[ |·•]*){1,6}<\\/su[bp]> *$`,
    '^(?:<su[bp]>|[*_]{1,2})?(?:(?:Was this [a-z ]{1,30}|Useful|Helpful)\\? )?(?:Please )?[Rr]eact with (?:👍|👎).{0,100}$',
  ].join('|'),
  'gm',
);
const LAST_RULE = /\n\n(?:---|\*\*\*|___)$/;

/** The label of a block that repeats a finding as instructions for a coding agent. */
const PROMPT = /^\W*(?:prompt (?:for|to fix)\b|(?:ai |agent |fix )+prompt$)/i;

export function withoutInvisible(text: string): string {
  return text.replace(INVISIBLE, (run: string, index: number) =>
    JOINER.test(text.charAt(index - 1) + run) ? run : '',
  );
}

export function withoutComments(text: string): string {
  return strip(text, HIDDEN);
}

/** Replaces each collapsed block that has such a label, by default with nothing. */
export function withoutBlocks(text: string, label: RegExp, keep?: (block: Section) => string): string {
  return text.includes('</details>') ? replaceBlocks(text, outlineOf(text).root, label, keep) : text;
}

/** The same as `withoutBlocks`, for a text whose sections are known. */
export function replaceBlocks(
  text: string,
  root: Section,
  label: RegExp,
  keep?: (block: Section) => string,
): string {
  const blocksIn = (section: Section): Section[] =>
    label.test(section.label) ? [section] : section.children.flatMap(blocksIn);
  let result = '';
  let position = 0;
  for (const block of blocksIn(root)) {
    result += text.slice(position, block.start) + (keep?.(block) ?? '');
    position = block.end;
  }
  return result + text.slice(position);
}

/** Removes prompts, badges, buttons and footers. `noise` is a global pattern for the vendor's own. */
export function withoutBoilerplate(text: string, noise?: RegExp): string {
  const patterns = [...(noise ? [noise] : []), DECORATION, FOOTER];
  const rest = /prompt/i.test(text) ? withoutBlocks(text, PROMPT) : text;
  return withoutSpareLines(patterns.reduce(strip, rest)).trim().replace(LAST_RULE, '');
}
