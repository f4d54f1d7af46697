import { keyOf } from '../hash.js';
import { paragraphs } from './markdown.js';

/** Published descriptions hold the readiness check's result under this name, so it never changes. */
export const READINESS_REGION = 'gate';

export type RegionName = 'summary' | 'evidence' | typeof READINESS_REGION;

/** A part of the pull request's description that togreen writes, between two HTML comments. */
export interface Region {
  name: RegionName;
  text: string;
  /** A hash of what the text was made from. While it stays the same, the text need not be made again. */
  source?: string;
}

/**
 * Wraps a region in version 1 markers, which later releases must still read. `digest` shows whether a person has
 * edited the text.
 */
function marked({ name, text, source }: Region): string {
  const fields = `digest=${digestOf(text)}${source === undefined ? '' : ` source=${source}`}`;
  return paragraphs([
    `<!-- togreen:publish:v1 ${name} ${fields} -->`,
    text,
    `<!-- /togreen:publish ${name} -->`,
  ]);
}

/**
 * Matches one region. A start marker whose end was deleted does not match, and is not paired with a later region's
 * end.
 */
function patternOf(name: string): RegExp {
  const start = String.raw`^<!-- togreen:publish:v1 ${name} digest=(\w+)(?: source=(\w+))? -->`;
  return new RegExp(`${start}((?:(?!^<!-- togreen:publish)[^])*?)^<!-- /togreen:publish ${name} -->`, 'm');
}

/** GitHub's editor changes line endings on saving, and that must not count as an edit. */
function digestOf(text: string): string {
  return keyOf(text.replaceAll('\r\n', '\n').trim());
}

export function sourceOf(body: string, name: RegionName): string | undefined {
  return patternOf(name).exec(body)?.[2];
}

/** The parts of a description that people wrote or edited. */
export function textByPeople(body: string): string {
  const keepIfEdited = (_region: string, digest: string, _source: unknown, text: string): string =>
    digestOf(text) === digest ? '' : text;
  return ['summary', 'evidence', READINESS_REGION]
    .reduce((rest, name) => rest.replace(patternOf(name), keepIfEdited), body)
    .trim();
}

/**
 * Writes a region into a description, and leaves all text outside the regions as it is. A summary that a person
 * wrote or edited is kept. The other regions must describe the current head, so an edited one is replaced, and the
 * person's version is kept below it in a collapsed block.
 */
export function withRegion(body: string, region: Region): string {
  const isSummary = region.name === 'summary';
  const found = patternOf(region.name).exec(body);
  if (found === null) {
    if (!isSummary) return paragraphs([body, marked(region)]);
    return textByPeople(body) === '' ? paragraphs([marked(region), body]) : body;
  }
  const [whole, digest, source, text = ''] = found;
  const isEdited = digestOf(text) !== digest;
  const isCurrent = digestOf(region.text) === digest && region.source === source;
  if (isCurrent || (isSummary && isEdited)) return body;
  const replacement = paragraphs([marked(region), isEdited && folded(text)]);
  return body.slice(0, found.index) + replacement + body.slice(found.index + whole.length);
}

function folded(text: string): string {
  return paragraphs([
    '<details><summary>An earlier version, as a person edited it</summary>',
    text.trim(),
    '</details>',
  ]);
}
