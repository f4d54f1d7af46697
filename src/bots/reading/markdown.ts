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

// Far beyond any real body. They bound the work spent on a hostile one.
const MAX_FENCES = 500;
export const MAX_ITEMS = 400;

const FENCE_LINE = /^([ \t>]*)(`{3,}|~{3,})(.*)/gm;
const CODE_SPAN = /(?<!`)(`{1,3})(?!`).*?(?<!`)\1(?!`)/g;
const QUOTE_MARKS = /^[ >]*> ?/gm;

export function withUnixLines(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** A fence that never closes is left as prose, so that it cannot hide what follows it. */
function fencesOf(text: string): Fence[] {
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
): string {
  if (!text.includes('```') && !text.includes('~~~')) return prose(text);
  let result = '';
  let position = 0;
  for (const fence of fencesOf(text)) {
    result += prose(text.slice(position, fence.start)) + code(text.slice(fence.start, fence.end), fence);
    position = fence.end;
  }
  return result + prose(text.slice(position));
}

const blank = (part: string): string => '\0'.repeat(part.length);

/** The text with its fenced code blanked. Offsets stay the same. */
export function maskFences(text: string): string {
  return rewrite(text, (part) => part, blank);
}

/** The text with its fenced and inline code blanked. Offsets stay the same. */
export function maskCode(text: string): string {
  return rewrite(text, (part) => part.replace(CODE_SPAN, blank), blank);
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
  if (text.search(pattern) === -1) return text;
  let result = '';
  let position = 0;
  for (const match of maskCode(text).matchAll(pattern)) {
    result += text.slice(position, match.index);
    position = match.index + match[0].length;
  }
  return result + text.slice(position);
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

/** With several blocks there is no telling which is meant, and a quoted one is not the bot's own. */
export function suggestionIn(text: string): string | null {
  const [only, ...others] = fencesOf(text).filter(
    ({ info, prefix }) => info === 'suggestion' && !prefix.includes('>'),
  );
  if (only === undefined || others.length > 0) return null;
  const lines = text.slice(only.start, only.end).split('\n').slice(1, -1);
  return lines.map((line) => withoutPrefix(line, only.prefix)).join('\n');
}
