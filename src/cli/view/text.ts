import { stripVTControlCharacters } from 'node:util';
import colors from 'picocolors';
import { shorten } from '../../core/words.js';

const GAP = '  ';

/** Outside text must not move the cursor or reorder itself, least of all in a diff that is up for approval. */
export function plain(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

/** To fit `mostColumns`, the last cell of a row is shortened, so it must have no colour. */
export function table(header: string[] | null, rows: string[][], mostColumns = Infinity): string {
  const all = header ? [header.map((title) => title && colors.dim(title)), ...rows] : rows;
  const widthOf = (cell = ''): number => stripVTControlCharacters(cell).length;
  const widths = (all[0] ?? []).map((_cell, column) =>
    all.reduce((most, row) => Math.max(most, widthOf(row[column])), 0),
  );
  const room = widths.slice(0, -1).reduce((left, width) => left - width - GAP.length, mostColumns);
  const fitted = (cell: string, column: number): string => {
    if (column < widths.length - 1) return cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
    return room > 1 ? shorten(cell, room) : '';
  };
  return all.map((row) => row.map(fitted).join(GAP).trimEnd()).join('\n');
}

export function colouredDiff(diff: string): string {
  const paint = (line: string): string => {
    if (/^(diff |--- |\+\+\+ )/.test(line)) return colors.bold(line);
    if (line.startsWith('@@')) return colors.cyan(line);
    if (line.startsWith('+')) return colors.green(line);
    return line.startsWith('-') ? colors.red(line) : line;
  };
  const lines = plain(
    diff.replace(/\r$/gm, '').replace(/^GIT binary patch\n[^]*?(?=^diff |(?![^]))/gm, 'Binary file\n'),
  )
    .trimEnd()
    .split('\n');
  return lines
    .filter((line) => !line.startsWith('index '))
    .map(paint)
    .join('\n');
}
