import type { Git } from './git.js';

export interface ObjectInfo {
  id: string;
  size: number;
}

/** The id of each file at a commit, by path. */
export async function listFiles(git: Git, commit: string): Promise<Map<string, string>> {
  const listing = await git.text(['ls-tree', '-r', '-z', '--end-of-options', commit]);
  const files = new Map<string, string>();
  for (const entry of listing.split('\0')) {
    const tab = entry.indexOf('\t');
    if (tab !== -1) files.set(entry.slice(tab + 1), entry.slice(entry.lastIndexOf(' ', tab) + 1, tab));
  }
  return files;
}

/** Looks up names such as `<commit>:<path>`, which must not hold a line break. A missing object is left out. */
export async function describeObjects(git: Git, names: string[]): Promise<Map<string, ObjectInfo>> {
  const unique = [...new Set(names)];
  const found = new Map<string, ObjectInfo>();
  if (unique.length === 0) return found;
  const format = '--batch-check=%(objectname) %(objectsize)';
  const answers = (await git.text(['cat-file', format], { input: `${unique.join('\n')}\n` })).split('\n');
  unique.forEach((name, index) => {
    const [, id, size] = /^([0-9a-f]+) (\d+)$/.exec(answers[index] ?? '') ?? [];
    if (id !== undefined) found.set(name, { id, size: Number(size) });
  });
  return found;
}

/** Returns the lines of each object, by id. A binary object has no lines. */
export async function readLines(git: Git, objects: ObjectInfo[]): Promise<Map<string, string[]>> {
  const sizes = new Map(objects.map(({ id, size }) => [id, size]));
  const texts = new Map<string, string[]>();
  if (sizes.size === 0) return texts;
  const output = await git.bytes(['cat-file', '--batch'], { input: `${[...sizes.keys()].join('\n')}\n` });
  let position = 0;
  for (const [id, size] of sizes) {
    const start = output.indexOf('\n', position) + 1;
    const content = output.subarray(start, start + size);
    texts.set(
      id,
      content.includes(0)
        ? []
        : content
            .toString()
            .replace(/\r?\n$/, '')
            .split(/\r?\n/),
    );
    position = start + size + 1;
  }
  return texts;
}
