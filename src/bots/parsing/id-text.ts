/*
 * The ids of findings are stored on pull requests, and are made from the text as release 0.1.0 cleaned it. So these
 * patterns must never change. What an agent reads is cleaned in clean.ts.
 */
import { replaceBlocks } from './clean.js';
import { maskCodeStrictly, stripOutside, withoutSpareLines } from './markdown.js';
import { outlineFrom } from './outline.js';

const PROMPT = /^\W*prompt (?:for|to fix)\b/i;
const HTML_COMMENT = /<!--(?:(?!<!--)[^])*?-->/g;
const DECORATION =
  /<a [^<>]*><img [^<>]*><\/a>|<\/?(?:picture|source|img|blockquote|dl|dd|br)\b[^<>]*>|&nbsp;/g;

export function idTextOf(text: string, noise?: RegExp): string {
  const patterns = [HTML_COMMENT, ...(noise ? [noise] : []), DECORATION];
  const hasPrompt = text.includes('</details>') && /prompt/i.test(text);
  const rest = hasPrompt ? replaceBlocks(text, outlineFrom(text, maskCodeStrictly(text)).root, PROMPT) : text;
  const stripped = patterns.reduce((left, pattern) => stripOutside(maskCodeStrictly, left, pattern), rest);
  return withoutSpareLines(stripped, true).trim() || text.trim();
}
