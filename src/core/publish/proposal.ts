import { type ChangedFile, parsePatch } from '../triage/patch.js';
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

const FILE_HEADER = /(?:^|\n)diff --git /;
const HUNK_HEADER = /\n@@ \S+ \+(\d+)(?:,(\d+))? @@/g;
const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +#([1-9]\d{0,8})\b/gi;

export function filesOf(diff: string): ProposedFile[] {
  const sections = diff.split(FILE_HEADER).slice(1);
  const files = parsePatch(diff).map(({ hunks, ...file }, index) => ({
    ...file,
    shown: [...(sections[index] ?? '').matchAll(HUNK_HEADER)].map(([, first, length = 1]) => ({
      first: Number(first),
      last: Number(first) + Number(length) - 1,
    })),
  }));
  // A file that becomes a link is in the diff twice.
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

/** The issues that a text closes, as in "Fixes #12". */
export function issuesClosedBy(text: string): number[] {
  const visible = text.replace(/<!--[^]*?-->/g, '');
  return unique([...visible.matchAll(CLOSING)].map(([, number]) => Number(number)));
}
