import type { Finding } from '../core/pull/finding.js';
import type { RepoEvidence } from '../core/triage/evidence.js';
import { withEnclosingLines, outline, type CodeLine } from '../core/triage/outline.js';
import { isFixturePath, isTestPath } from '../core/triage/paths.js';
import { describeObjects, listFiles, readLines, type ObjectInfo } from './evidence-objects.js';
import { declarationAround, findUsers, moduleNameOf, type Declaration } from './evidence-usage.js';
import { commitsPresent, fetchFiles } from './fetch.js';
import type { Git } from './git.js';

type FindingLocation = Pick<Finding, 'id' | 'path' | 'line' | 'origin' | 'body' | 'suggestion'>;

/** Where a finding points: a version of its file, and lines in it. */
interface FlaggedRange {
  id: string;
  path: string;
  changedSinceComment: boolean | null;
  file: ObjectInfo | undefined;
  lastLine: number | null;
  length: number;
}

interface FlaggedCode extends Pick<RepoEvidence, 'lines' | 'heading'> {
  declaration?: Declaration;
  hasInlineTests: boolean;
}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FLAGGED_LINES = 200;
const COMMIT_ID = /^[0-9a-f]{7,64}$/i;

/** Gathers the evidence for all findings at once, with a fixed number of git processes. The repository may be bare. */
export async function gatherEvidence(
  git: Git,
  head: string,
  findings: FindingLocation[],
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
  const places = await locate(git, head, files, findings);
  const texts = await readLines(
    git,
    places.flatMap(({ file }) => (file && file.size <= MAX_FILE_BYTES ? [file] : [])),
  );
  const read = places.map((place) => ({
    ...place,
    ...flaggedCodeAt(place, texts.get(place.file?.id ?? '') ?? []),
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

/**
 * Finds the lines that each finding points at. Findings are outside text, so only a path that the head lists and a
 * hexadecimal commit id are passed to git.
 */
async function locate(
  git: Git,
  head: string,
  files: Map<string, string>,
  findings: FindingLocation[],
): Promise<FlaggedRange[]> {
  const named = findings.flatMap(({ origin: { commit } }) =>
    commit && COMMIT_ID.test(commit) ? commit : [],
  );
  // Asked about a commit that is gone, git would try to fetch it once for each finding.
  const commits = named.every((commit) => commit === head) ? [head] : await commitsPresent(git, named);
  const present = findings.flatMap(({ id, path, line, origin }) => {
    const blob = path === null ? undefined : files.get(path);
    if (path === null || blob === undefined) return [];
    const prefix =
      origin.commit !== null && COMMIT_ID.test(origin.commit) ? origin.commit.toLowerCase() : null;
    const commit =
      prefix === null || /[\n\r]/.test(path) ? null : (commits.find((id) => id.startsWith(prefix)) ?? null);
    return [{ id, path, line, origin, blob, commit }];
  });
  if (present.length > 0)
    await fetchFiles(
      git,
      [head, ...commits],
      present.map(({ path }) => `:(literal)${path}`),
    );
  const objects = await describeObjects(
    git,
    present.flatMap(({ blob, commit, path }) =>
      commit === null ? [blob] : [blob, commit, `${commit}:${path}`],
    ),
  );
  return present.map(({ id, path, line, origin, blob, commit }) => {
    const atComment = commit === null ? undefined : objects.get(`${commit}:${path}`);
    const changedSinceComment = commit !== null && objects.has(commit) ? atComment?.id !== blob : null;
    const length = origin.line === null ? 1 : origin.line - (origin.startLine ?? origin.line) + 1;
    const version =
      atComment && origin.line !== null
        ? { file: atComment, lastLine: origin.line }
        : { file: objects.get(blob), lastLine: line };
    return { id, path, changedSinceComment, length, ...version };
  });
}

function flaggedCodeAt({ path, lastLine, length }: FlaggedRange, text: string[]): FlaggedCode {
  const hasInlineTests = path.endsWith('.rs') && text.some((line) => line.includes('#[cfg(test)]'));
  if (lastLine === null || lastLine < 1 || lastLine > text.length) return { lines: [], hasInlineTests };
  const start = Math.max(0, lastLine - Math.max(1, length));
  const lines = text.slice(start, Math.min(lastLine, start + MAX_FLAGGED_LINES));
  const first = firstCodeLine(text, start, lines);
  if (!first) return { lines, hasInlineTests };
  const heading = withEnclosingLines(first).slice(1).at(-1)?.text;
  return { lines, heading, declaration: declarationAround(first, path), hasInlineTests };
}

/** Returns the first flagged line that is code, with what encloses it, or undefined if only comments are flagged. */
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
