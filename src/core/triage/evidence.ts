/** What the repository says about a finding. */
export interface RepoEvidence {
  /** False only if the finding names a file that the head lacks. */
  exists: boolean;
  /** How many other files, tests aside, use the declaration that holds the flagged lines. */
  usedElsewhere: number;
  hasTests: boolean;
  /** Null if the comment's commit is unknown or gone. */
  changedSinceComment: boolean | null;
  /** The flagged lines as the reviewer saw them. */
  lines: string[];
  /** The outermost line that encloses them, such as `export interface Shelf {`. */
  heading?: string;
}
