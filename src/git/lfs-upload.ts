import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TogreenError } from '../core/errors.js';
import { listed, unique } from '../core/words.js';
import { lfsUrlOf, type Remote } from './credentials.js';
import { describeObjects, readLines } from './evidence-objects.js';
import { type Git, hasGitLfs } from './git.js';
import { INSTALL_LFS, lfsFailure, lfsObjectIn, LONGEST_POINTER, trackedByLfs } from './lfs.js';

interface Pointer {
  path: string;
  text: string;
  oid: string;
}

const OBJECTS_PER_PUSH = 100;

/** Makes sure that the server has the content of each LFS pointer that these commits bring. Throws if it cannot. */
export async function uploadLfsFiles(git: Git, remote: Remote, from: string, to: string): Promise<void> {
  const isHere = ({ oid }: Pointer): boolean =>
    existsSync(join(git.place.gitDir, 'lfs', 'objects', oid.slice(0, 2), oid.slice(2, 4), oid));
  const pointers = [];
  for (const pointer of await newPointers(git, from, to)) {
    // A file that LFS does not track may look like a pointer, as a test's sample does.
    if (isHere(pointer) || (await trackedByLfs(git, to, [pointer.path])).length > 0) pointers.push(pointer);
  }
  if (pointers.length === 0) return;
  const refusal = (about: Pointer[], reason: string): TogreenError =>
    new TogreenError(
      `Nothing was pushed, since Git LFS tracks ${listed(unique(about.map(({ path }) => path)))}. ${reason}`,
    );

  if (!hasGitLfs()) throw refusal(pointers, `${INSTALL_LFS} Then run \`togreen resume\`.`);
  if (await usesOtherServer(git, remote, to))
    throw refusal(
      pointers,
      '`.lfsconfig` names another server, to which togreen sends nothing. Push this change yourself.',
    );

  // The server has the content of a file that was only moved. A download proves that.
  for (const pointer of pointers.filter((each) => !isHere(each))) {
    const env = { GIT_LFS_SKIP_SMUDGE: '0' };
    const { stderr } = await git.attempt(['lfs', 'smudge'], { input: pointer.text, env });
    if (isHere(pointer)) continue;
    const lost = `Neither this worker nor the server has its content (${lfsFailure(git, stderr)}).`;
    throw refusal([pointer], `${lost} Push this change yourself, or reject it.`);
  }

  const oids = unique(pointers.map(({ oid }) => oid));
  for (let start = 0; start < oids.length; start += OBJECTS_PER_PUSH) {
    const some = oids.slice(start, start + OBJECTS_PER_PUSH);
    const { exitCode, stdout, stderr } = await git.attempt(['lfs', 'push', '--object-id', 'origin', ...some]);
    if (exitCode === 0) continue;
    const reason = lfsFailure(git, stderr + stdout.toString());
    throw refusal(pointers, `The upload failed: ${reason} Mend that, then run \`togreen resume\`.`);
  }
}

/** Of a merge, only the files that differ from both parents are new. */
async function newPointers(git: Git, from: string, to: string): Promise<Pointer[]> {
  const commits = await git.text(['rev-list', '--first-parent', `${from}..${to}`]);
  const diff = ['diff-tree', '--stdin', '-r', '-c', '--raw', '-z', '--no-renames', '--no-commit-id'];
  const changes = await git.text(diff, { input: `${commits}\n` });
  const files = [...changes.matchAll(/:+(?:\d{6} )+?(\d{6}) (?:\w{40,} )+?(\w{40,}) [A-Z]+\0([^\0]+)\0/g)]
    .filter(([, mode]) => mode?.startsWith('100'))
    .map(([, , id = '', path = '']) => ({ id, path }));
  const objects = await describeObjects(
    git,
    files.map(({ id }) => id),
  );
  const lines = await readLines(
    git,
    [...objects.values()].filter(({ size }) => size <= LONGEST_POINTER),
  );
  return files.flatMap(({ id, path }) => {
    const text = `${lines.get(id)?.join('\n') ?? ''}\n`;
    const oid = lfsObjectIn(text);
    return oid === undefined ? [] : { path, text, oid };
  });
}

async function usesOtherServer(git: Git, remote: Remote, commit: string): Promise<boolean> {
  const keys = String.raw`^(lfs\.(push)?url|remote\.origin\.lfs(push)?url)$`;
  const read = ['config', '--no-includes', '--blob', `${commit}:.lfsconfig`, '--get-regexp', keys];
  const lines = (await git.attempt(read)).stdout.toString().split('\n').filter(Boolean);
  return lines.some((line) => line.split(' ')[1]?.replace(/\/$/, '') !== lfsUrlOf(remote.url));
}
