import { redact } from '../redact.js';
import { quoteLine } from '../quote.js';

/**
 * Quotes outside text as paragraphs and lists. It cannot open a heading or a code block that would swallow what
 * follows.
 */
export function quoteProse(text: string, length: number): string {
  const lines = text.split(/\r\n?|\n/).map((line) => quoteLine(line, length));
  const inert = lines.map((line) => line.replace(/^(?:#|```|~~~|[=-]+$)/, '\\$&'));
  return linesWithin(length, inert, 'lines').join('\n').trim();
}

/**
 * Formats a command from the settings as inline code. Unlike outside text it gets no invisible characters, so it can
 * be copied.
 */
export function commandSpan(command: string): string {
  const text = redact(command)
    .trim()
    .replace(/[\r\n\u2028\u2029]+/g, ' ↵ ');
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? `\`${text}\`` : `${ticks} ${text} ${ticks}`;
}

/** The caller must have quoted the cells. */
export function table(header: string[], rows: string[][], length: number): string {
  const lines = [header, header.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`,
  );
  return linesWithin(length, lines, 'rows').join('\n');
}

export function bullets(items: string[], length: number): string {
  const lines = items.map((item) => `- ${item}`);
  return linesWithin(length, lines, 'items').join('\n');
}

export function paragraphs(parts: (string | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/**
 * Cuts text to its share of the 65,536 characters that GitHub allows. Only whole lines are dropped, since half a
 * line can break its quoting.
 */
function linesWithin(length: number, lines: string[], unit: string): string[] {
  let used = 0;
  const kept = lines.filter((line) => (used += line.length) <= length);
  return kept.length === lines.length
    ? lines
    : [...kept, '', `(${lines.length - kept.length} more ${unit} left out.)`];
}
