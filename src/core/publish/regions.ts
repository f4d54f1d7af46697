import { keyOf } from '../hash.js';
import { paragraphs } from './markdown.js';

export type RegionName = 'summary' | 'evidence' | 'gate';

export interface Region {
  name: RegionName;
  text: string;
  /** Names what the text was made from, if it need not be made again from the same. */
  source?: string;
}

/** Version 1, which later releases must go on reading. `digest` tells whether a person has edited the text. */
function marked({ name, text, source }: Region): string {
  const fields = `digest=${digestOf(text)}${source === undefined ? '' : ` source=${source}`}`;
  return paragraphs([
    `<!-- togreen:publish:v1 ${name} ${fields} -->`,
    text,
    `<!-- /togreen:publish ${name} -->`,
  ]);
}

/** A start that has lost its end is no region, and does not reach for the end of a later one. */
function patternOf(name: string): RegExp {
  const start = String.raw`^<!-- togreen:publish:v1 ${name} digest=(\w+)(?: source=(\w+))? -->`;
  return new RegExp(`${start}((?:(?!^<!-- togreen:publish)[^])*?)^<!-- /togreen:publish ${name} -->`, 'm');
}

/** Saving in GitHub's editor changes line endings, which is no edit. */
function digestOf(text: string): string {
  return keyOf(text.replaceAll('\r\n', '\n').trim());
}

export function sourceOf(body: string, name: RegionName): string | undefined {
  return patternOf(name).exec(body)?.[2];
}

/** All of a description that people wrote or edited. */
export function peoplesText(body: string): string {
  const keepIfEdited = (_region: string, digest: string, _source: unknown, text: string): string =>
    digestOf(text) === digest ? '' : text;
  return ['summary', 'evidence', 'gate']
    .reduce((rest, name) => rest.replace(patternOf(name), keepIfEdited), body)
    .trim();
}

/**
 * Whatever lies outside the regions stays byte for byte. A summary that a person wrote or edited is theirs.
 * The other regions must be true of the head, so an edited one is folded away below its successor.
 */
export function withRegion(body: string, region: Region): string {
  const isSummary = region.name === 'summary';
  const found = patternOf(region.name).exec(body);
  if (found === null) {
    if (!isSummary) return paragraphs([body, marked(region)]);
    return peoplesText(body) === '' ? paragraphs([marked(region), body]) : body;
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
