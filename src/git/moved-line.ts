import { parseGitDiff } from '../core/triage/patch.js';
import type { Git } from './git.js';
import { DIFF } from './trees.js';

/** Returns the number that a line of one tree has in another. A rewritten line maps to the start of its replacement. */
export async function movedLine(
  git: Git,
  trees: { from: string; to: string },
  path: string,
  line: number,
): Promise<number> {
  const args = ['--unified=0', '--inter-hunk-context=0', trees.from, trees.to, '--', `:(literal)${path}`];
  const files = parseGitDiff(await git.text([...DIFF, ...args]));
  let shift = 0;
  for (const { oldStart, oldLines, newStart, newLines } of files.flatMap((file) => file.hunks)) {
    if (line < oldStart) break;
    // A line that was deleted with no replacement moves to the line above the gap.
    if (line < oldStart + oldLines) return Math.max(1, newLines === 0 ? newStart - 1 : newStart);
    shift += newLines - oldLines;
  }
  return line + shift;
}
