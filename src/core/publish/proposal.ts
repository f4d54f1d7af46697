import type { RepoRef } from '../pull-ref.js';
import { type ChangedFile, parseGitDiff } from '../triage/patch.js';
import { unique } from '../words.js';

export interface ProposedFile extends ChangedFile {
  /** The lines that the diff shows, numbered as the file is now. */
  shown: { first: number; last: number }[];
}

/** What a branch adds to its base. */
export interface Proposal {
  head: string;
  mergeBase: string;
  diff: string;
  files: ProposedFile[];
  /** Oldest first. */
  commits: { sha: string; message: string }[];
}

const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:https?:\/\/(\S{1,300}?)\/issues\/|([\w./-]{1,200})?#)([1-9]\d{0,8})\b/gi;

export function filesOf(diff: string): ProposedFile[] {
  const files = parseGitDiff(diff).map(({ hunks, ...file }) => ({
    ...file,
    shown: hunks.map(({ newStart, newLines }) => ({ first: newStart, last: newStart + newLines - 1 })),
  }));
  // A file that becomes a link is in the diff twice.
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

/**
 * The issues that a text closes, as in "Fixes #12". With `within`, that repository's `owner/repo#12` and URLs count
 * too.
 */
export function issuesClosedBy(text: string, within?: RepoRef): number[] {
  const visible = text.replace(/<!--[^]*?(?:-->|$)/g, '');
  const own = within
    ? [`${within.owner}/${within.repo}`, `${within.host}/${within.owner}/${within.repo}`]
    : [];
  const numbers = [...visible.matchAll(CLOSING)].flatMap(([, address, name = address, number]) =>
    name === undefined || own.some((each) => each.toLowerCase() === name.toLowerCase()) ? Number(number) : [],
  );
  return unique(numbers);
}
