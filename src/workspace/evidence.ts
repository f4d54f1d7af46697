import type { Finding } from '../core/finding.js';
import type { RepoEvidence } from '../core/triage/evidence.js';
import { lineage, outline, type CodeLine } from '../core/triage/outline.js';
import { isFixturePath, isTestPath } from '../core/triage/paths.js';
import { describeObjects, listFiles, readLines, type ObjectInfo } from './evidence-objects.js';
import { declarationAround, findUsers, moduleNameOf, type Declaration } from './evidence-usage.js';
import type { Git } from './git.js';

type Flagged = Pick<Finding, 'id' | 'path' | 'line' | 'origin' | 'body' | 'suggestion'>;

/** Where a finding points: a version of its file, and lines in it. */
interface Place {
  id: string;
  path: string;
  changedSinceComment: boolean | null;
  file: ObjectInfo | undefined;
  lastLine: number | null;
  length: number;
}

interface Passage extends Pick<RepoEvidence, 'lines' | 'heading'> {
  declaration?: Declaration;
  hasInlineTests: boolean;
}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FLAGGED_LINES = 200;
const COMMIT_ID = /^[0-9a-f]{7,64}$/i;

/** Asks a repository, which may be bare, about every finding at once. The number of git processes is fixed. */
export async function gatherEvidence(
  git: Git,
  head: string,
  findings: Flagged[],
): Promise<Map<string, RepoEvidence>> {
  const evidence = new Map<string, RepoEvidence>();
  for (const { id, path } of findings) {
    evidence.set(id, {
      exists: path === null,
      usedElsewhere: 0,
      hasTests: false,
      changedSinceComment: null,
      lines: [],
    });
  }
  if (findings.every(({ path }) => path === null)) return evidence;

  const files = await listFiles(git, head);
  const places = await locate(git, files, findings);
  const texts = await readLines(
    git,
    places.flatMap(({ file }) => (file && file.size <= MAX_FILE_BYTES ? [file] : [])),
  );
  const read = places.map((place) => ({
    ...place,
    ...passageAt(place, texts.get(place.file?.id ?? '') ?? []),
  }));
  const usersOf = await findUsers(
    git,
    head,
    read.flatMap(({ declaration }) => declaration ?? []),
  );
  const tested = new Set([...files.keys()].filter(isTest).map(testKeyOf));

  for (const { id, path, changedSinceComment, lines, heading, declaration, hasInlineTests } of read) {
    const users = declaration ? usersOf(declaration) : [];
    evidence.set(id, {
      exists: true,
      usedElsewhere: users.filter((user) => !isTestPath(user)).length,
      hasTests: hasInlineTests || tested.has(testKeyOf(path)) || users.some(isTest),
      changedSinceComment,
      lines,
      ...(heading === undefined ? {} : { heading }),
    });
  }
  return evidence;
}

/** Only a path that the head lists, and a commit that is a hexadecimal id, ever reach git. */
async function locate(git: Git, files: Map<string, string>, findings: Flagged[]): Promise<Place[]> {
  const present = findings.flatMap(({ id, path, line, origin }) => {
    const blob = path === null ? undefined : files.get(path);
    if (path === null || blob === undefined) return [];
    const commit =
      origin.commit !== null && COMMIT_ID.test(origin.commit) && !/[\n\r]/.test(path) ? origin.commit : null;
    return [{ id, path, line, origin, blob, commit }];
  });
  const objects = await describeObjects(
    git,
    present.flatMap(({ blob, commit, path }) =>
      commit === null ? [blob] : [blob, commit, `${commit}:${path}`],
    ),
  );
  return present.map(({ id, path, line, origin, blob, commit }) => {
    const then = commit === null ? undefined : objects.get(`${commit}:${path}`);
    const changedSinceComment = commit !== null && objects.has(commit) ? then?.id !== blob : null;
    const length = origin.line === null ? 1 : origin.line - (origin.startLine ?? origin.line) + 1;
    const version =
      then && origin.line !== null
        ? { file: then, lastLine: origin.line }
        : { file: objects.get(blob), lastLine: line };
    return { id, path, changedSinceComment, length, ...version };
  });
}

function passageAt({ path, lastLine, length }: Place, text: string[]): Passage {
  const hasInlineTests = path.endsWith('.rs') && text.some((line) => line.includes('#[cfg(test)]'));
  if (lastLine === null || lastLine < 1 || lastLine > text.length) return { lines: [], hasInlineTests };
  const start = Math.max(0, lastLine - Math.max(1, length));
  const lines = text.slice(start, Math.min(lastLine, start + MAX_FLAGGED_LINES));
  const first = firstCodeLine(text, start, lines);
  if (!first) return { lines, hasInlineTests };
  const heading = lineage(first).slice(1).at(-1)?.text;
  return { lines, heading, declaration: declarationAround(first, path), hasInlineTests };
}

/** The first flagged line that is code, with what encloses it. Comments alone are used by nobody. */
function firstCodeLine(text: string[], start: number, lines: string[]): CodeLine | undefined {
  const flagged = outline(lines).length;
  if (flagged === 0) return undefined;
  const top = text.findLastIndex((line, index) => index <= start && /^[A-Za-z]/.test(line));
  return outline([...text.slice(Math.max(0, top), start), ...lines]).at(-flagged);
}

function isTest(path: string): boolean {
  return isTestPath(path) && !isFixturePath(path);
}

function testKeyOf(path: string): string {
  return moduleNameOf(path).toLowerCase().replace(/[-_]/g, '');
}
