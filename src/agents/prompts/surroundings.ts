import { readFile, stat } from 'node:fs/promises';
import type { TaskFinding } from '../agent.js';
import { kindOf, pathInWorktree } from '../worktree-path.js';

const LINES_AROUND = 30;
const LONGEST_LINE = 300;
const LARGEST_FILE_BYTES = 2 * 1024 * 1024;

/** Returns the numbered lines around a finding, or null if it is not about a text file in the worktree. */
export async function surroundingsOf(
  { path, line, origin }: TaskFinding,
  worktree: string,
): Promise<string | null> {
  const file = path === null ? null : pathInWorktree(worktree, path);
  if (file === null || kindOf(file) !== 'file' || (await stat(file)).size > LARGEST_FILE_BYTES) return null;
  const text = await readFile(file, 'utf8');
  if (text.includes('\0')) return null;

  const centre = line ?? origin.line ?? 1;
  const first = Math.max(1, centre - LINES_AROUND);
  const lines = text.split(/\r?\n/).slice(first - 1, centre + LINES_AROUND);
  return (
    lines.map((content, index) => `${first + index}: ${content.slice(0, LONGEST_LINE)}`).join('\n') || null
  );
}
