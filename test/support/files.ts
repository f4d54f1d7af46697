import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export type Files = Record<string, string | Buffer>;

export function writeFiles(folder: string, files: Files, mode = 0o644) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode });
  }
}

/** Each file's bytes as text, by its path. What a live process removes meanwhile is left out. */
export function filesUnder(folder) {
  const entries = unlessGone(() => readdirSync(folder, { withFileTypes: true }));
  return Object.fromEntries(
    entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return Object.entries(filesUnder(path));
      return entry.isFile() ? unlessGone(() => [[path, readFileSync(path, 'latin1')]]) : [];
    }),
  );
}

function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (error.code === 'ENOENT') return [];
    throw error;
  }
}
