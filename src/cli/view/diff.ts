import colors from 'picocolors';
import type { DisplayedDiff, DisplayedLine } from '../../core/display-diff.js';

const COLOURS: Record<DisplayedLine['kind'], (text: string) => string> = {
  header: colors.bold,
  hunk: colors.cyan,
  added: colors.green,
  removed: colors.red,
  context: (text) => text,
  omitted: colors.yellow,
};

/** What is not shown is said last, so that it stands right above the question. */
export function diffView({ lines, notes, omissions }: DisplayedDiff): string {
  return [
    ...lines.map(({ kind, text }) => COLOURS[kind](text)),
    ...notes.map((note) => colors.dim(note)),
    ...(omissions.length > 0 ? [colors.yellow(`This is not the whole change. ${omissions.join(' ')}`)] : []),
  ].join('\n');
}
