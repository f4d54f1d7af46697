import type { CheckRun, Facts, Review } from '../../core/facts.js';
import type { HiddenRemark, Remark } from '../../core/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { strip, suggestionIn, withUnixLines } from './markdown.js';
import { outlineOf, type Section } from './outline.js';

/** A finding in a body, before it is known which review the body belongs to. */
export type Entry = Omit<HiddenRemark, 'commit' | 'url' | 'standing'>;
export type Place = Pick<Entry, 'path' | 'line' | 'startLine'>;

export const NOWHERE: Place = { path: null, line: null, startLine: null };

/** The label of a block that repeats findings as instructions for a coding agent. */
export const AGENT_PROMPT = /^\W*prompt (?:for|to fix)\b/i;

const HTML_COMMENT = /<!--(?:(?!<!--)[^])*?-->/g;
const DECORATION =
  /<a [^<>]*><img [^<>]*><\/a>|<\/?(?:picture|source|img|blockquote|dl|dd|br)\b[^<>]*>|&nbsp;/g;
const SPARE_LINES = /(?<=\n\n)[ \n]*\n/g;

function promptsIn(section: Section): Section[] {
  return AGENT_PROMPT.test(section.label) ? [section] : section.children.flatMap(promptsIn);
}

function withoutPrompts(text: string): string {
  if (!text.includes('</details>')) return text;
  const prompts = promptsIn(outlineOf(text).root);
  return [0, ...prompts.map(({ end }) => end)]
    .map((from, index) => text.slice(from, prompts[index]?.start))
    .join('');
}

/** `noise` is a global pattern for the vendor's own badges and footers. */
export function remarkOf(markup: string, severity: Severity | null, noise?: RegExp): Remark {
  const text = withUnixLines(markup);
  const patterns = [HTML_COMMENT, ...(noise ? [noise] : []), DECORATION, SPARE_LINES];
  const body = patterns.reduce(strip, withoutPrompts(text)).trim();
  return { body: body || text.trim(), severity, suggestion: suggestionIn(text) };
}

/** Reads the groups `path`, `from` and `to`. Paths can hold zero-width spaces, put there to wrap lines. */
export function placeOf({ path, from, to = from }: Partial<Record<string, string>>): Place {
  return {
    path: path?.replaceAll('\u200b', '').trim() ?? null,
    line: to === undefined ? null : Number(to),
    startLine: from === to ? null : Number(from),
  };
}

/** Text that may hold findings and could not be read. It is a finding itself, so it never counts as clean. */
export function unread(text: string, warning: string): Entry {
  return { ...NOWHERE, body: text.trim(), severity: null, suggestion: null, warning };
}

/** A whole review in a form that the adapter does not know. Another sign of the bot's must not pass it off as clean. */
export function unknownLayout(body: string): Entry {
  return unread(body, 'togreen does not know the layout of this review.');
}

/** One entry for the text if it declares more findings than were found, else none. */
export function shortfall(text: string, declared: number, found: number): Entry[] {
  if (found >= declared) return [];
  return [unread(text, `The bot counts ${declared} here, but togreen found ${found}.`)];
}

/** The first number that the pattern captures, or 0. */
export function countIn(text: string, pattern: RegExp): number {
  return Number(pattern.exec(text)?.[1] ?? 0);
}

/** Ties entries to the review or comment that they were read from. */
export function postedIn(
  entries: Entry[],
  { commit, url }: Pick<Review, 'commit' | 'url'>,
  standing: boolean,
): HiddenRemark[] {
  return entries.map((entry) => ({ commit, url, standing, ...entry }));
}

export function postedByRun(entries: Entry[], run: CheckRun, { pull }: Facts): HiddenRemark[] {
  return postedIn(entries, { commit: pull.head, url: run.url ?? pull.url }, true);
}
