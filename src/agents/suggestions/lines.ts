import { diffArrays } from 'diff';

/** Lines `start` up to but not including `end`, counted from 0. */
export interface Span {
  start: number;
  end: number;
}

export interface Edit extends Span {
  lines: string[];
}

// Text is held as Latin-1, one character to a byte, so that a file in any encoding survives unchanged.
const BYTES = 'latin1';
const BYTE_ORDER_MARK = '\xEF\xBB\xBF';
const LINE_END = /\r?\n$/;
/** Beyond this many changed lines a file counts as rewritten. It also bounds the time that a diff takes. */
const MOST_CHANGED_LINES = 3000;

function split(content: Buffer): { mark: string; lines: string[] } {
  const text = content.toString(BYTES);
  const mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return { mark, lines: text.slice(mark.length).match(/[^\n]*\n|[^\n]+/g) ?? [] };
}

/** Splits a file into lines, without their line endings. */
export function linesOf(content: Buffer): string[] {
  return split(content).lines.map((line) => line.replace(LINE_END, ''));
}

/** Finds a span of `before` in `after`. Returns null unless its lines are unchanged and still together. */
export function findSpan(before: string[], after: string[], { start, end }: Span): Span | null {
  let [from, to] = [0, 0];
  const changes = diffArrays(before, after, { maxEditLength: MOST_CHANGED_LINES }) ?? [];
  for (const { added, removed, count } of changes) {
    if (!added && !removed && from <= start && end <= from + count) {
      return { start: start + to - from, end: end + to - from };
    }
    if (!added) from += count;
    if (!removed) to += count;
  }
  return null;
}

/** Applies edits that do not overlap. New lines get the line ending of those that they replace. */
export function applyEdits(content: Buffer, edits: Edit[]): Buffer {
  const { mark, lines } = split(content);
  const endOf = (index: number): string | undefined => LINE_END.exec(lines[index] ?? '')?.[0];
  let edited = lines;
  for (const edit of edits.toSorted((a, b) => b.start - a.start)) {
    const lineEnd = endOf(edit.start) ?? endOf(edit.start - 1) ?? '\n';
    const replacement = edit.lines.map((line) => line + lineEnd);
    edited = [...edited.slice(0, edit.start), ...replacement, ...edited.slice(edit.end)];
  }
  const text = edited.join('');
  const hadFinalNewline = endOf(lines.length - 1) !== undefined;
  return Buffer.from(mark + (hadFinalNewline ? text : text.replace(LINE_END, '')), BYTES);
}
