import type { ChangeDescription, Criterion, Citation } from './change-description.js';
import type { ProposedFile } from './proposal.js';

/** How many lines each cited file has at the head. A file that does not exist there has no entry. */
export type LineCounts = ReadonlyMap<string, number>;

/**
 * Drops the citations that cannot be true. Code that meets a criterion must be in the diff, while its test only has
 * to exist at the head. A wrong line number is dropped, and the file is kept.
 */
export function checkCitations(
  described: ChangeDescription,
  files: ProposedFile[],
  lineCounts: LineCounts,
): ChangeDescription {
  const inDiff = ({ path, line }: Citation): Citation[] => {
    const file = files.find((changed) => changed.path === path);
    const isShown = file?.shown.some(({ first, last }) => line !== null && first <= line && line <= last);
    return file ? [{ path, line: isShown ? line : null }] : [];
  };
  const atHead = ({ path, line }: Citation): Citation[] => {
    const count = lineCounts.get(path);
    return count === undefined ? [] : [{ path, line: line !== null && line <= count ? line : null }];
  };
  const criteria = described.criteria.map(({ criterion, met, tested }): Criterion => ({
    criterion,
    met: met.flatMap(inDiff),
    tested: tested.flatMap(atHead),
  }));
  const risks = described.risks.filter((risk) => files.some(({ path }) => covers(risk.path, path)));
  return { ...described, criteria, risks };
}

export function covers(fileOrFolder: string, path: string): boolean {
  return fileOrFolder.endsWith('/') ? path.startsWith(fileOrFolder) : path === fileOrFolder;
}
