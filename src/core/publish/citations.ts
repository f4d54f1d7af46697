import type { Account, Criterion, Place } from './account.js';
import type { ProposedFile } from './proposal.js';

/** How many lines each cited file has at the head. One that is not there has no entry. */
export type LineCounts = ReadonlyMap<string, number>;

/**
 * A criterion is met in the diff, while its test may be an older one. A file that is not where it must be
 * is dropped, and so is a line that the file does not bear out.
 */
export function checkCitations(account: Account, files: ProposedFile[], lineCounts: LineCounts): Account {
  const inDiff = ({ path, line }: Place): Place[] => {
    const file = files.find((changed) => changed.path === path);
    const isShown = file?.shown.some(({ first, last }) => line !== null && first <= line && line <= last);
    return file ? [{ path, line: isShown ? line : null }] : [];
  };
  const atHead = ({ path, line }: Place): Place[] => {
    const count = lineCounts.get(path);
    return count === undefined ? [] : [{ path, line: line !== null && line <= count ? line : null }];
  };
  const criteria = account.criteria.map(({ criterion, met, tested }): Criterion => ({
    criterion,
    met: met.flatMap(inDiff),
    tested: tested.flatMap(atHead),
  }));
  const risks = account.risks.filter((risk) => files.some(({ path }) => covers(risk.path, path)));
  return { ...account, criteria, risks };
}

export function covers(fileOrFolder: string, path: string): boolean {
  return fileOrFolder.endsWith('/') ? path.startsWith(fileOrFolder) : path === fileOrFolder;
}
