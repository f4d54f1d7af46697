import { parsePatch } from 'diff';

/** The old lines of a file that a patch removes, or inserts something beside. */
export function touchedLines(patch: string, path: string): Set<number> {
  const touched = new Set<number>();
  const section = patch.split(/^(?=diff --git )/m).find((text) => text.includes(`\n--- a/${path}`));
  for (const { oldStart, lines } of parsePatch(section ?? '')[0]?.hunks ?? []) {
    let line = oldStart;
    let isReplacing = false;
    for (const [sign] of lines) {
      if (sign === '+' && !isReplacing) touched.add(line - 1).add(line);
      if (sign === '-') touched.add(line);
      if (sign === '-' || sign === ' ') {
        isReplacing = sign === '-';
        line += 1;
      }
    }
  }
  return touched;
}
