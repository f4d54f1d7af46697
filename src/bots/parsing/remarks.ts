import type { CheckRun, Facts, Review } from '../../core/pull/facts.js';
import type { HiddenRemark, Remark } from '../../core/pull/reviewers/review-bot.js';
import type { Severity } from '../../core/settings.js';
import { withoutBoilerplate, withoutComments, withoutInvisible } from './clean.js';
import { idTextOf } from './id-text.js';
import { suggestionIn, withUnixLines } from './markdown.js';

/** A hidden remark as it is parsed from a body. `postedIn` adds the fields that come from the review or comment. */
export type BodyEntry = Omit<HiddenRemark, 'commit' | 'url' | 'standing'>;
export type Place = Pick<BodyEntry, 'path' | 'line' | 'startLine'>;

export const NO_PLACE: Place = { path: null, line: null, startLine: null };

/** The label of a block that repeats findings as instructions for a coding agent. */
export const AGENT_PROMPT = /^\W*prompt (?:for|to fix)\b/i;

const ANY_COUNT = /\b(\d{1,4}) (?:[a-z]{1,12} )?(?:issue|finding|problem|bug|comment|suggestion)s?\b/i;
const NO_TEXT = 'The comment has no visible text.';

/**
 * Cleans a bot's markup into a remark.
 * @param noise a global pattern for the vendor's own badges and footers. Ids depend on it, so it must never change.
 * @param tidy removes more of the vendor's boilerplate, and has no effect on ids
 */
export function remarkOf(
  markup: string,
  severity: Severity | null,
  noise?: RegExp,
  tidy?: (text: string) => string,
): Remark {
  const text = withUnixLines(markup);
  const shown = withoutComments(text);
  const idText = idTextOf(text, noise);
  const visible = withoutInvisible(shown);
  const body = withoutBoilerplate(tidy?.(visible) ?? visible, noise) || visible.trim() || (idText && NO_TEXT);
  return { body, severity, suggestion: suggestionIn(shown), ...(body !== idText && { idText }) };
}

/** Reads the groups `path`, `from` and `to`. Paths can hold zero-width spaces, put there to wrap lines. */
export function parsePlace({ path, from, to = from }: Partial<Record<string, string>>): Place {
  return {
    path: path?.replaceAll('\u200b', '').trim() ?? null,
    line: to === undefined ? null : Number(to),
    startLine: from === to ? null : Number(from),
  };
}

/**
 * Reports text that could not be parsed as a finding of its own, so that its review never counts as clean.
 * @param declared how many unparsed findings it holds at least. If the agent finds fewer in it, a person is asked.
 */
export function unparsed(text: string, warning: string, declared = 1): BodyEntry {
  return { ...NO_PLACE, body: text.trim(), severity: null, suggestion: null, warning, declared };
}

/**
 * Reports a whole review whose layout the adapter does not know, so that a green check run cannot make it count as
 * clean.
 */
export function unknownLayout(body: string): BodyEntry {
  return unparsed(body, 'togreen does not know the layout of this review.', countIn(body, ANY_COUNT));
}

/** Reports the text as unparsed if the bot counts more findings in it than the adapter found. */
export function missedFindings(text: string, declared: number, found: number): BodyEntry[] {
  if (found >= declared) return [];
  return [unparsed(text, `The bot counts ${declared} here, but togreen found ${found}.`, declared - found)];
}

/** Reports findings that the bot keeps on its own site. An agent cannot read them there, so a person has to. */
export function offGitHub(text: string, warning: string, declared: number): BodyEntry {
  return { ...unparsed(text, warning, declared), askPerson: 'off_github' };
}

/** The first number that the pattern captures, or 0. */
export function countIn(text: string, pattern: RegExp): number {
  return Number(pattern.exec(text)?.[1] ?? 0);
}

/** Ties entries to the review or comment that they were read from. */
export function postedIn(
  entries: BodyEntry[],
  { commit, url }: Pick<Review, 'commit' | 'url'>,
  standing: boolean,
): HiddenRemark[] {
  return entries.map((entry) => ({ commit, url, standing, ...entry }));
}

export function postedByRun(entries: BodyEntry[], run: CheckRun, { pull }: Facts): HiddenRemark[] {
  return postedIn(entries, { commit: pull.head, url: run.url ?? pull.url }, true);
}
