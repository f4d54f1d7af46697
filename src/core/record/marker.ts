import type { Disposition, Tier } from '../finding.js';
import type { GateIssue, GateVerdict } from '../gate/verdict.js';
import type { BotId } from '../settings.js';

/** A finding's disposition, as the pull request stores it. */
export interface Recorded {
  id: string;
  /** The key of the outcome. */
  key: string;
  disposition: Disposition;
  round: number;
  tier?: Tier;
  commit?: string;
  issue?: number;
  /** A person took the fix back. */
  undone?: boolean;
  /** The id of the last reply by a person that it takes into account. */
  heard?: string;
}

/** A report also keeps where each finding was, since a hidden one can vanish from its review. */
export interface Reported extends Recorded {
  bot: BotId | null;
  path: string | null;
  line: number | null;
  fingerprint: string;
}

export interface CapOverride {
  from: number;
  to: number;
  round: number;
}

/** Version 1. A later release may add optional fields and kinds, and must go on reading these. */
export type Marker = { key: string } & (
  | ({ kind: 'reply' } & Recorded)
  | {
      kind: 'report';
      rounds: number;
      trivialRounds: number;
      costUsd: number;
      commits: string[];
      findings: Reported[];
    }
  | ({ kind: 'cap' } & CapOverride)
  | ({ kind: 'verdict'; issues: GateIssue[] } & GateVerdict)
  | { kind: 'diff'; id: string; digest: string }
  | { kind: 'note'; /** Who gave the command that it acknowledges. */ by?: string }
);

export const MARKER_START = '<!-- togreen:v1 ';
export const MARKER_END = ' -->';

/** Something to write on GitHub. The key, also in the body's marker, tells whether it is there already. */
export interface Posting {
  key: string;
  body: string;
}

export function withMarker(text: string, marker: Marker): Posting {
  // A path may hold anything, and must neither end the HTML comment nor mention anyone.
  const json = JSON.stringify(marker).replace(
    /[<>@#]|-(?=-)/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return { key: marker.key, body: `${text}\n\n${MARKER_START}${json}${MARKER_END}` };
}
