import { parseGitDiff } from '../core/triage/patch.js';

/** Returns the numbers of the old lines that a patch removes from a file, or inserts something next to. */
export function touchedLines(patch: string, path: string): Set<number> {
  const touched = new Set<number>();
  const file = parseGitDiff(patch).find((each) => each.path === path && each.status !== 'added');
  for (const { oldStart, lines } of file?.hunks ?? []) {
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
