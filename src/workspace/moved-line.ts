import type { Git } from './git.js';
import { DIFF } from './trees.js';

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm;

/** Where a line of one tree is in another. One that was rewritten is at the start of what replaced it. */
export async function movedLine(
  git: Git,
  trees: { from: string; to: string },
  path: string,
  line: number,
): Promise<number> {
  const args = ['--unified=0', '--inter-hunk-context=0', trees.from, trees.to, '--', `:(literal)${path}`];
  let shift = 0;
  for (const hunk of (await git.text([...DIFF, ...args])).matchAll(HUNK)) {
    const [, start = '', removed = '1', newStart = '', added = '1'] = hunk;
    // A hunk that only adds names the line after which it does.
    const first = Number(start) + Number(removed === '0');
    if (line < first) break;
    if (line < first + Number(removed)) return Math.max(1, Number(newStart));
    shift += Number(added) - Number(removed);
  }
  return line + shift;
}
