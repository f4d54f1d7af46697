import { stripVTControlCharacters } from 'node:util';
import colors from 'picocolors';

/** Outside text must not move the cursor or reorder itself, least of all in a diff that is up for approval. */
export function plain(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
}

export function table(header: string[] | null, rows: string[][]): string {
  const all = header ? [header.map((title) => colors.dim(title)), ...rows] : rows;
  const widthOf = (cell = ''): number => stripVTControlCharacters(cell).length;
  const widths = (all[0] ?? []).map((_cell, column) =>
    all.reduce((most, row) => Math.max(most, widthOf(row[column])), 0),
  );
  const padded = (cell: string, column: number): string =>
    cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  return all.map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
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
