/** What the repository says about a finding. */
export interface RepoEvidence {
  /** This is false only if the finding names a file that the head commit lacks. */
  exists: boolean;
  /** How many other files, tests aside, use the declaration that holds the flagged lines. */
  usedElsewhere: number;
  hasTests: boolean;
  /** Whether the file changed after the review comment, or null if the commit that was reviewed is unknown or gone. */
  changedSinceComment: boolean | null;
  /** The flagged lines as the reviewer saw them. */
  lines: string[];
  /** The outermost line that encloses them, such as `export interface Shelf {`. */
  heading?: string;
}
