export const RISK_LEVELS = ['high', 'medium', 'low'] as const;

export interface Place {
  path: string;
  line: number | null;
}

export interface Criterion {
  criterion: string;
  met: Place[];
  tested: Place[];
}

export interface Risk {
  /** A file, or a folder if it ends in a slash. */
  path: string;
  level: (typeof RISK_LEVELS)[number];
  reason: string;
}

/** What an agent says about a change. None of it is checked yet. */
export interface Account {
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
