export const RISK_LEVELS = ['high', 'medium', 'low'] as const;

/** A file, and perhaps a line in it, that the agent points to. */
export interface Citation {
  path: string;
  line: number | null;
}

/** An acceptance criterion, with where the change meets it and where it is tested. */
export interface Criterion {
  criterion: string;
  met: Citation[];
  tested: Citation[];
}

export interface Risk {
  /** A file, or a folder if it ends in a slash. */
  path: string;
  level: (typeof RISK_LEVELS)[number];
  reason: string;
}

/** What an agent says about a change. None of it is checked yet. */
export interface ChangeDescription {
  title: string | null;
  summary: string;
  /** Text for the headings of the repository's template. */
  sections: { heading: string; text: string }[];
  criteria: Criterion[];
  risks: Risk[];
  /** Null when the agent did not say; empty when it found none. The same holds for `untested`. */
  unhappyPaths: string[] | null;
  untested: string[] | null;
}
