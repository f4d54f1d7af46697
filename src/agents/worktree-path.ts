import { lstatSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Returns where a path of the repository is on disk, or null if it leads out of the worktree, into `.git`,
 * or through anything but a real folder. The last part may be missing, or a link.
 */
export function pathInWorktree(worktree: string, path: string): string | null {
  const parts = path.split('/');
  if (parts.some((part) => /^(\.{0,2}|\.git)$|\0/i.test(part))) return null;
  const folders = parts.map((_, depth) => join(worktree, ...parts.slice(0, depth)));
  return folders.slice(1).every((folder) => kindOf(folder) === 'folder') ? join(worktree, path) : null;
}

/** Tells what is at a path. A symlink is not followed, and counts as `other`. */
export function kindOf(path: string): 'file' | 'folder' | 'other' | 'missing' {
  try {
    const stats = lstatSync(path);
    if (stats.isDirectory()) return 'folder';
    return stats.isFile() ? 'file' : 'other';
  } catch {
    return 'missing';
  }
}
