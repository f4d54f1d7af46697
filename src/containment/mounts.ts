import { isAbsolute, resolve, sep } from 'node:path';
import { isWithin, realPathOf } from './paths.js';

/** How the file system looks from inside. What is not listed is visible and read-only. */
export interface View {
  /** Replaced by empty folders. */
  hidden: string[];
  /** Shown although they lie in a hidden folder. A hidden folder itself cannot be shown this way. */
  readable: string[];
  /** Read-only wherever they lie, also within a writable folder. */
  readOnly: string[];
  writable: string[];
}

interface Mount {
  at: string;
  args: string[];
}

/** bubblewrap's arguments for a view. Outer folders come first, so the innermost rule for a path wins. */
export function mountArguments(view: View): string[] {
  const hidden = existing(view.hidden).filter((folder) => folder !== sep);
  const mounts: Mount[] = [
    ...hidden.map((at) => ({ at, args: ['--tmpfs', at] })),
    ...reveal(view.readable, hidden),
    ...existing(view.writable).map((at) => ({ at, args: ['--bind', at, at] })),
    ...existing(view.readOnly).map((at) => ({ at, args: ['--ro-bind', at, at] })),
  ];
  const outermostFirst = mounts.sort((a, b) => a.at.length - b.at.length);
  return [
    '--ro-bind',
    '/',
    '/',
    '--dev',
    '/dev',
    '--proc',
    '/proc',
    ...outermostFirst.flatMap((m) => m.args),
  ];
}

function existing(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => realPathOf(path) ?? []))];
}

/** A path that goes through a link is shown under both its names. */
function reveal(paths: string[], hidden: string[]): Mount[] {
  const sources = new Map<string, string>();
  for (const path of paths.filter((candidate) => isAbsolute(candidate))) {
    const real = realPathOf(path);
    if (real === null || hidden.includes(real)) continue;
    sources.set(real, real).set(resolve(path), real);
  }
  const isCovered = (path: string): boolean => {
    const around = [...hidden, ...sources.keys()].filter((other) => other !== path && isWithin(other, path));
    const [nearest] = around.sort((a, b) => b.length - a.length);
    return nearest !== undefined && hidden.includes(nearest);
  };
  return [...sources]
    .filter(([at]) => isCovered(at))
    .map(([at, real]) =>
      at === real ? { at, args: ['--ro-bind', real, at] } : { at, args: ['--symlink', real, at] },
    );
}
