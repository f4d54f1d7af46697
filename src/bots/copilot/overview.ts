// Copilot sometimes names a finding only in the parts of its review that otherwise summarize the change.
import type { Severity } from '../../core/settings.js';
import { before, itemsOf, maskFences, MAX_ITEMS, unquote, withUnixLines } from '../parsing/markdown.js';
import { NO_PLACE, parsePlace, remarkOf, type BodyEntry } from '../parsing/remarks.js';

const SEVERITIES: Partial<Record<string, Severity>> = {
  critical: 'high',
  high: 'high',
  major: 'high',
  moderate: 'medium',
  medium: 'medium',
  minor: 'low',
  low: 'low',
  nit: 'nit',
};
const LEVEL = `\\b(?<level>${Object.keys(SEVERITIES).join('|')})\\b`;
const VOTES = new RegExp(`${LEVEL}[a-z *]{0,12}[(,;] ?\\d{1,3} votes?\\b`, 'i');
const OPENING_TAG = new RegExp(`\\*{0,2}${LEVEL}[a-z *]{0,12}\\(\\d{1,3} votes?\\)\\*{0,2}:\\*{0,2}`, 'gi');
const ROW = /^\|(?<file>[^|\n]{1,600})\|(?<cells>.*)/gm;
const FILE = /^\W{0,4}`(?<path>[^`]+?)(?::(?<from>\d{1,9})(?:-(?<to>\d{1,9}))?)?`|^(?<bare>[^\s`]+)$/;

const NOT_GREEN = /^#{2,4} (?:🔵|🟡|🟠|🔴).*/mu;
const LEAD_END = /^(?:<details|#|(?:🧠 |- )?\*\*(?:Review effort|Findings|Files reviewed|(?:No|\d+) open))/m;

const severityOf = (level = ''): Severity | null => SEVERITIES[level.toLowerCase()] ?? null;

function rowEntries(file: string, cells: string): BodyEntry[] {
  const { bare, ...groups } = FILE.exec(file.trim())?.groups ?? {};
  const place = parsePlace({ ...groups, path: groups.path ?? bare });
  const text = cells.trim().replace(/\|$/, '');
  const tagged = itemsOf(text, OPENING_TAG);
  // A tag can also follow its finding. Nothing then shows where the summary ends, so the whole text is kept.
  const isAllTagged = tagged.length > 0 && !VOTES.test(text.replace(OPENING_TAG, ''));
  const items = isAllTagged ? tagged : [{ groups: VOTES.exec(text)?.groups ?? {}, text }];
  return items.map((item) => ({ ...place, ...remarkOf(item.text, severityOf(item.groups.level)) }));
}

/** A finding in the table of files is tagged with its severity and a number of votes. */
export function tableEntries(body: string): BodyEntry[] {
  if (!VOTES.test(body)) return [];
  return [...maskFences(unquote(withUnixLines(body))).matchAll(ROW)]
    .filter(([row]) => VOTES.test(row))
    .slice(0, MAX_ITEMS)
    .flatMap(([, file = '', cells = '']) => rowEntries(file, cells));
}

/** Returns the prose under a verdict that is not green, as one finding. */
export function leadEntries(body: string): BodyEntry[] {
  const text = unquote(withUnixLines(body));
  const verdict = NOT_GREEN.exec(maskFences(text));
  const lead = verdict ? before(text.slice(verdict.index + verdict[0].length), LEAD_END) : '';
  return lead.trim() === '' ? [] : [{ ...NO_PLACE, ...remarkOf(lead, null) }];
}
