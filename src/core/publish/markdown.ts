import { redact } from '../redact.js';
import { quoteLine } from '../texts/quote.js';

/** Outside text as paragraphs and lists. It opens no heading or code block that would take in what follows. */
export function quoteProse(text: string, length: number): string {
  const lines = text.split(/\r\n?|\n/).map((line) => quoteLine(line, length));
  const inert = lines.map((line) => line.replace(/^(?:#|```|~~~|[=-]+$)/, '\\$&'));
  return within(length, inert, 'lines').join('\n').trim();
}

/** A command of the settings, as it was run. Unlike outside text it gets no invisible breaks, so it can be copied. */
export function commandSpan(command: string): string {
  const text = redact(command)
    .trim()
    .replace(/[\r\n\u2028\u2029]+/g, ' ↵ ');
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? `\`${text}\`` : `${ticks} ${text} ${ticks}`;
}

/** The cells are quoted already. */
export function table(header: string[], rows: string[][], length: number): string {
  const lines = [header, header.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`,
  );
  return within(length, lines, 'rows').join('\n');
}

export function bullets(items: string[], length: number): string {
  const lines = items.map((item) => `- ${item}`);
  return within(length, lines, 'items').join('\n');
}

export function paragraphs(parts: (string | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** GitHub takes 65,536 characters, so each part has its share. Whole lines go, since half a line can undo its quoting. */
function within(length: number, lines: string[], unit: string): string[] {
  let used = 0;
  const kept = lines.filter((line) => (used += line.length) <= length);
  return kept.length === lines.length
    ? lines
    : [...kept, '', `(${lines.length - kept.length} more ${unit} left out.)`];
}
