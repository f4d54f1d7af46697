import type { Assessment, Tier } from '../pull/finding.js';
import { isCiPath, isProsePath, isTestPath, stemOf } from './paths.js';

export interface SliceFinding {
  id: string;
  path: string | null;
  tier: Tier;
  title: string;
  nature?: Assessment['nature'];
}

export type CommitType = 'fix' | 'docs' | 'test' | 'style' | 'refactor' | 'chore';

/** A slice is the group of findings that one commit fixes. `type` and `scope` are those of Conventional Commits. */
export interface PlannedSlice {
  ids: string[];
  type: CommitType;
  scope: string | null;
}

const MAX_FINDINGS = 10;
const MAX_SCOPE_LENGTH = 20;

/** The first pattern that matches the title of a finding gives the commit type. If none matches, the type is `fix`. */
const INTENTS: [CommitType, RegExp][] = [
  ['docs', /\b(?:jsdoc|docstring|javadoc|doc comment|documentation|(?:the|this|stale|outdated) comment)\b/i],
  [
    'style',
    /\b(?:typos?|spelling|misspel\w+|whitespace|indentation|formatting|semicolon|wording|nit(?:pick)?)\b/i,
  ],
  [
    'refactor',
    /\b(?:refactor\w*|renam\w+|naming|extract|simplif\w+|unused|dead code|redundant|magic number)\b/i,
  ],
];

/** Folders that say how a project is laid out, not what a file is about. */
const LAYOUT =
  /^(?:src|source|lib|libs|app|apps|packages|crates|pkg|internal|cmd|main|java|kotlin|tests?|spec|__tests__|docs?)$/i;

/**
 * Groups findings into commits. Auto-tier findings share one by file, with bug fixes apart from tidying. Each
 * confirm-tier finding gets its own, so that it can be approved alone.
 */
export function planSlices(findings: SliceFinding[]): PlannedSlice[] {
  const slices: PlannedSlice[] = [];
  const open = new Map<string, PlannedSlice>();
  for (const finding of findings.filter(({ tier }) => tier === 'auto')) {
    const key = JSON.stringify([finding.path, intentOf(finding) === 'fix']);
    const slice = open.get(key);
    if (slice && slice.ids.length < MAX_FINDINGS) {
      slice.ids.push(finding.id);
      if (slice.type !== typeOf(finding)) slice.type = 'chore';
    } else {
      const fresh = sliceOf(finding);
      open.set(key, fresh);
      slices.push(fresh);
    }
  }
  return [...slices, ...findings.filter(({ tier }) => tier === 'confirm').map(sliceOf)];
}

function sliceOf(finding: SliceFinding): PlannedSlice {
  return { ids: [finding.id], type: typeOf(finding), scope: finding.path ? scopeOf(finding.path) : null };
}

function intentOf({ nature, path, title }: SliceFinding): CommitType {
  if (nature === 'bug' || nature === 'security') return 'fix';
  if (path !== null && isProsePath(path)) return 'docs';
  return INTENTS.find(([, words]) => words.test(title))?.[0] ?? 'fix';
}

function typeOf(finding: SliceFinding): CommitType {
  const path = finding.path ?? '';
  if (isProsePath(path)) return 'docs';
  if (isTestPath(path)) return 'test';
  return isCiPath(path) && finding.nature !== 'security' ? 'chore' : intentOf(finding);
}

function scopeOf(path: string): string | null {
  if (isCiPath(path)) return 'ci';
  const folders = path.split('/').slice(0, -1);
  const topics = folders.filter((folder) => !LAYOUT.test(folder));
  // Packages on the JVM start with a reversed domain, so their last folder says the most.
  const topic = /\.(?:java|kt|scala)$/.test(path) ? topics.at(-1) : topics[0];
  const words = (topic ?? stemOf(path)).toLowerCase().match(/[a-z0-9]+/g);
  return words?.join('-').slice(0, MAX_SCOPE_LENGTH).replace(/-$/, '') ?? null;
}
