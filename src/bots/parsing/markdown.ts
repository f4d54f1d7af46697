/*
 * Bots mix Markdown and HTML in ways that neither kind of parser keeps apart, and findings must keep
 * their source text. So this file only tells code from prose, by offset, in one pass. Bodies can quote
 * anything: no pattern here or in an adapter may rescan unbounded text from many starting points.
 */

interface Fence {
  start: number;
  end: number;
  /** The indentation and quote marks before the opening line. */
  prefix: string;
  info: string;
}

// These limits are far above any real body. They bound the work that a hostile one can cause.
const MAX_FENCES = 500;
export const MAX_ITEMS = 400;

const FENCE_LINE = /^([ \t>]*)(`{3,}|~{3,})(.*)/gm;
const CODE_SPAN = /(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)/y;
const SHORT_BLANKS = Array.from({ length: 80 }, (_, length) => '\0'.repeat(length));
const SPARE_LINES = /\n\n[ \n]*\n/g;
const QUOTE_MARKS = /^[ >]*> ?/gm;

export function withUnixLines(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** A diff of a Markdown file can have a fence as a line of context. That one is indented, and the diff goes on. */
function isDiffContext(text: string, line: RegExpExecArray, open: RegExpExecArray): boolean {
  const [whole, prefix = ''] = line;
  const [, openPrefix = '', , info = ''] = open;
  if (info.trim() !== 'diff' || prefix.length <= openPrefix.length) return false;
  const end = line.index + whole.length;
  const following = text.slice(end, end + 200).split('\n');
  const next = following.map((each) => withoutPrefix(each, openPrefix)).find((each) => each !== '');
  return /^(?:[ +@]|-(?!--$)|`{3,}$)/.test(next ?? '');
}

/** A fence that never closes is left as prose, so that it cannot hide what follows it. */
function fencesOf(text: string, isStrict = false): Fence[] {
  const fences: Fence[] = [];
  let open: RegExpExecArray | undefined;
  for (const line of text.matchAll(FENCE_LINE)) {
    const [whole, prefix = '', marks = '', rest = ''] = line;
    if (open === undefined) {
      if (!rest.includes('`')) open = line;
      continue;
    }
    const [, openPrefix = '', openMarks = '', info = ''] = open;
    const isLevel =
      prefix.length < openPrefix.length + 4 && prefix.includes('>') === openPrefix.includes('>');
    if (!isLevel || !marks.startsWith(openMarks) || rest.trim() !== '') continue;
    if (!isStrict && isDiffContext(text, line, open)) continue;
    fences.push({
      start: open.index,
      end: line.index + whole.length,
      prefix: openPrefix,
      info: info.trim(),
    });
    if (fences.length === MAX_FENCES) break;
    open = undefined;
  }
  return fences;
}

function rewrite(
  text: string,
  prose: (part: string) => string,
  code: (part: string, fence: Fence) => string,
  isStrict = false,
): string {
  if (!text.includes('```') && !text.includes('~~~')) return prose(text);
  let result = '';
  let position = 0;
  for (const fence of fencesOf(text, isStrict)) {
    result += prose(text.slice(position, fence.start)) + code(text.slice(fence.start, fence.end), fence);
    position = fence.end;
  }
  return result + prose(text.slice(position));
}

const blank = (part: string): string => '\0'.repeat(part.length);

/** Most of the time spent on a body goes here, and this loop is faster than `replace` with a function. */
function maskSpans(part: string): string {
  let result = '';
  let position = 0;
  for (let start = part.indexOf('`'); start !== -1;) {
    CODE_SPAN.lastIndex = start;
    const isSpan = CODE_SPAN.test(part);
    if (isSpan) {
      const length = CODE_SPAN.lastIndex - start;
      result += part.slice(position, start) + (SHORT_BLANKS[length] ?? '\0'.repeat(length));
      position = CODE_SPAN.lastIndex;
    }
    start = part.indexOf('`', isSpan ? position : start + 1);
  }
  return result + part.slice(position);
}

/** The text with its fenced code blanked. Offsets stay the same. */
export function maskFences(text: string): string {
  return rewrite(text, (part) => part, blank);
}

/** Readers often ask for the same text several times in a row. */
let lastMasked = { text: '', masked: '' };

/** The text with its fenced and inline code blanked. Offsets stay the same. */
export function maskCode(text: string): string {
  if (text !== lastMasked.text) lastMasked = { text, masked: rewrite(text, maskSpans, blank) };
  return lastMasked.masked;
}

/** The same as `maskCode`, except that a fence among a diff's lines of context ends the diff. */
export function maskCodeStrictly(text: string): string {
  return text.includes('diff') ? rewrite(text, maskSpans, blank, true) : maskCode(text);
}

function withoutPrefix(line: string, prefix: string): string {
  if (line.startsWith(prefix)) return line.slice(prefix.length);
  return prefix.startsWith(line) ? '' : line;
}

/** Drops quote marks at any depth, except those that belong to fenced code. */
export function unquote(text: string): string {
  return rewrite(
    text,
    (part) => part.replace(QUOTE_MARKS, ''),
    (part, { prefix }) => {
      const marks = prefix.match(QUOTE_MARKS)?.[0] ?? '';
      return part
        .split('\n')
        .map((line) => withoutPrefix(line, marks))
        .join('\n');
    },
  );
}

/** Removes what a global pattern matches outside code. */
export function strip(text: string, pattern: RegExp): string {
  return stripOutside(maskCode, text, pattern);
}

/** Removes what a global pattern matches outside the parts that `mask` blanks. */
export function stripOutside(mask: (text: string) => string, text: string, pattern: RegExp): string {
  if (text.search(pattern) === -1) return text;
  let result = '';
  let position = 0;
  for (const match of mask(text).matchAll(pattern)) {
    result += text.slice(position, match.index);
    position = match.index + match[0].length;
  }
  return result + text.slice(position);
}

/** Shortens each run of empty lines outside code to one. `isStrict` is as in `maskCodeStrictly`. */
export function withoutSpareLines(text: string, isStrict = false): string {
  if (text.search(SPARE_LINES) === -1) return text;
  return rewrite(
    text,
    (part) => part.replace(SPARE_LINES, '\n\n'),
    (part) => part,
    isStrict,
  );
}

/** The text before the first match outside fenced code. */
export function before(text: string, pattern: RegExp): string {
  const index = maskFences(text).search(pattern);
  return index === -1 ? text : text.slice(0, index);
}

export interface Item {
  /** The named groups of the match that opens the item. */
  groups: Partial<Record<string, string>>;
  /** From the end of that match to the next item. */
  text: string;
}

/** Cuts a list at each match of a global pattern outside fenced code. Past the limit, the last item takes the rest. */
export function itemsOf(text: string, opening: RegExp): Item[] {
  const matches: RegExpExecArray[] = [];
  for (const match of maskFences(text).matchAll(opening)) {
    if (matches.push(match) === MAX_ITEMS) break;
  }
  return matches.map((match, index) => ({
    groups: match.groups ?? {},
    text: text.slice(match.index + match[0].length, matches[index + 1]?.index),
  }));
}

/** Returns the text of the only suggestion block. Quoted blocks are ignored, and several blocks give null. */
export function suggestionIn(text: string): string | null {
  const [only, ...others] = fencesOf(text).filter(
    ({ info, prefix }) => info === 'suggestion' && !prefix.includes('>'),
  );
  if (only === undefined || others.length > 0) return null;
  const lines = text.slice(only.start, only.end).split('\n').slice(1, -1);
  return lines.map((line) => withoutPrefix(line, only.prefix)).join('\n');
}
