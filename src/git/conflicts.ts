// Sorts the conflicts of a merge by who can resolve them. git leaves markers for only one kind.
import { isLockfile, type LockfileTool, toolFor } from '../core/lockfiles.js';
import { oneLine, shortSha } from '../core/words.js';
import type { Git } from './git.js';
import { trackedByLfs } from './lfs.js';
import { hasMode, type Merge, SUBMODULE_MODE, type Unmerged } from './merge.js';
import { type Version, versionAt, withVersions } from './trees.js';

export const CONFLICT_MARKER = /^(?:<{7,}|>{7,}) /m;

const SYMLINK_MODE = '120000';
const LARGEST_TEXT = 2_000_000;
const LFS_POINTER = 'version https://git-lfs.';
/** git gives a file such a name when a folder, or a file of another type, has taken its own. */
const MOVED_ASIDE = /~(?:HEAD|[0-9a-f]{40,64})(?:_\d+)?$/;

export type Conflict = { path: string } & (
  | /** Both sides changed a text, and git has left markers. */ { kind: 'text' }
  | /** One side deleted a text that the other changed or renamed. */ { kind: 'deletion'; marked: Version }
  | { kind: 'lockfile'; tool: LockfileTool; ours: Version; theirs: Version }
  | /** Only a person can choose. `sides` says what each side has. */ { kind: 'choice'; sides: string }
);

export interface SortedMerge {
  /** The merged files, in which every conflict for an agent has markers. A resolution is a patch on this tree. */
  tree: string;
  conflicts: Conflict[];
}

export async function sortConflicts(git: Git, merge: Merge): Promise<SortedMerge> {
  const conflicts: Conflict[] = [];
  const inLfs = await trackedByLfs(
    git,
    merge.tree,
    merge.conflicts.map(({ path }) => path),
  );
  for (const unmerged of merge.conflicts)
    conflicts.push(await conflictOf(git, merge.tree, unmerged, inLfs.includes(unmerged.path)));
  const marked = conflicts.flatMap((one) =>
    one.kind === 'deletion' ? { path: one.path, version: one.marked } : [],
  );
  return { tree: await withVersions(git, merge.tree, marked), conflicts };
}

async function conflictOf(git: Git, tree: string, unmerged: Unmerged, isInLfs: boolean): Promise<Conflict> {
  const { path, ancestor, ours, theirs } = unmerged;
  const choice = async (what: string): Promise<Conflict> => ({
    kind: 'choice',
    path: path.replace(MOVED_ASIDE, ''),
    sides: `${what}: ${await describe(git, ours)} here, ${await describe(git, theirs)} on the base`,
  });
  if (MOVED_ASIDE.test(path)) return choice('a folder or another type of file is in its place');
  if (hasMode(unmerged, SUBMODULE_MODE)) return choice('a submodule');
  if (hasMode(unmerged, SYMLINK_MODE)) return choice('a symbolic link');
  // Even if both sides are plain text, an edit would become a pointer, which shows neither it nor leftover markers.
  if (isInLfs) return choice('in Git LFS');

  if (ours && theirs) {
    if (!ancestor && ours.mode !== theirs.mode) return choice('added with two modes');
    const tool = toolFor(path);
    if (tool) return { kind: 'lockfile', path, tool, ours, theirs };
    if (isLockfile(path)) return choice('a lockfile to regenerate');
    const merged = await versionAt(git, tree, path);
    const isText = merged?.oid !== ours.oid && (await textOf(git, ours)) && (await textOf(git, theirs));
    const hasMarkers =
      isText && merged && CONFLICT_MARKER.test((await textOf(git, merged))?.toString() ?? '');
    return hasMarkers ? { kind: 'text', path } : choice('not mergeable as text');
  }

  const kept = ours ?? theirs;
  if (!ancestor || !kept) return { kind: 'choice', path, sides: renameOf(unmerged) };
  const [before, after] = [await textOf(git, ancestor), await textOf(git, kept)];
  if (!before || !after || isLockfile(path)) return choice('deleted on one side');
  const input = markedDeletion(before, ours ? { ours: after } : { theirs: after });
  const oid = await git.text(['hash-object', '-w', '--stdin'], { input });
  return { kind: 'deletion', path, marked: { mode: kept.mode, oid } };
}

function renameOf({ ours, theirs }: Unmerged): string {
  if (ours) return 'a rename: the name for what the branch has';
  return theirs ? 'a rename: the name for what the base has' : 'renamed on both sides';
}

/** Writes a deletion as git's `diff3` style would, so that the agent and the approval both show what each side did. */
function markedDeletion(ancestor: Buffer, { ours, theirs }: { ours?: Buffer; theirs?: Buffer }): Buffer {
  const lines = (text?: Buffer): Buffer[] =>
    text?.length ? [text, Buffer.from(text.at(-1) === 10 ? '' : '\n')] : [];
  const did = (text?: Buffer): string => `${text ? 'changed or renamed' : 'deleted'} this file`;
  return Buffer.concat([
    Buffer.from(`<<<<<<< the pull request ${did(ours)}\n`),
    ...lines(ours),
    Buffer.from('||||||| before either change\n'),
    ...lines(ancestor),
    Buffer.from('=======\n'),
    ...lines(theirs),
    Buffer.from(`>>>>>>> the base ${did(theirs)}\n`),
  ]);
}

/** Returns the content, or null if it is binary, too large to edit, or only a pointer of Git LFS. */
async function textOf(git: Git, { oid }: Version): Promise<Buffer | null> {
  if (Number(await git.text(['cat-file', '-s', oid])) > LARGEST_TEXT) return null;
  const content = await git.bytes(['cat-file', 'blob', oid]);
  return content.includes(0) || content.indexOf(LFS_POINTER) === 0 ? null : content;
}

async function describe(git: Git, version: Version | undefined): Promise<string> {
  if (!version) return 'no such file';
  const { mode, oid } = version;
  if (mode === SUBMODULE_MODE) return `commit ${shortSha(oid)}`;
  if (mode === SYMLINK_MODE) return `a link to ${oneLine(await git.text(['cat-file', 'blob', oid]), 40)}`;
  return `${mode === '100755' ? 'executable ' : ''}blob ${shortSha(oid)}`;
}
