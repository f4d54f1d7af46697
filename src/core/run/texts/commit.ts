// These messages pass commitlint's conventional preset, whatever an agent or a bot has written.
import { type FindingRef, placeOf } from '../../pull/finding.js';
import { commitItem, ITEM_WIDTH } from '../../pull/record/commit-body.js';
import { LONGEST_LINE, trailerLines } from '../../pull/record/trailer.js';
import { followersOf } from '../duplicates.js';
import type { Ledger, PreparedFix } from '../ledger.js';
import { quotePlain } from '../../quote.js';

const SUBJECT_LENGTH = 72;
const SUMMARY_LENGTH = 300;
const PLACE_LENGTH = 45;

/** @param prefix `fix(auth)` */
export function commitSubject(prefix: string, summaries: string[], path: string | null): string {
  const [only = ''] = summaries;
  const sentence = only.trim().split(/(?<=[a-z`)])\.\s|\n/, 1)[0] ?? '';
  const many = `address ${summaries.length} review findings${path === null ? '' : ` in ${path.split('/').at(-1) ?? ''}`}`;
  const text = quotePlain(summaries.length === 1 ? sentence : many, SUMMARY_LENGTH)
    // commitlint would take all that stands before this as the scope.
    .replace(/\)!?:(?= )/g, '),')
    .replace(/[.\s]+$/, '');
  return quotePlain(`${prefix}: ${withoutCapital(text) || 'address a review finding'}`, SUBJECT_LENGTH);
}

export function mergeSubject(base: string): string {
  return quotePlain(`chore: merge ${base} into the branch`, LONGEST_LINE);
}

/** An ordinary first word loses its capital. A name such as `URL` keeps its spelling, in backticks. */
function withoutCapital(text: string): string {
  const lowered = text.replace(/^\p{Lu}(?=[\p{Ll}'’-]*(?:[ ,:;]|$))/u, (letter) => letter.toLowerCase());
  const [letter] = /^\p{LC}/iu.exec(lowered) ?? [];
  // Directly after `fix:`, a link to an issue would close it.
  const isName = /^https?:/.test(lowered) || (letter !== undefined && letter === letter.toUpperCase());
  return isName ? lowered.replace(/^\S+/, '`$&`') : lowered;
}

/** Names a finding on one line. A long path loses its start, since the file and the line say the most. */
function findingLine(finding: FindingRef, suffix: string): string {
  const whole = quotePlain(placeOf(finding), Infinity);
  const end = whole.slice(1 - PLACE_LENGTH).replace(/^[\udc00-\udfff]/, '');
  const place = whole.length > PLACE_LENGTH ? quotePlain(`…${end}`, PLACE_LENGTH) : whole;
  const room = ITEM_WIDTH - `${place}: ""${suffix}`.length;
  return `${place}: "${quotePlain(finding.title, room)}"${suffix}`;
}

export function commitMessage(ledger: Ledger, slice: PreparedFix, round: number, pull: number): string {
  const changes = slice.changes.flatMap((change) =>
    [ledger.entries[change.id] ?? [], followersOf(ledger, change.id)]
      .flat()
      .map(({ finding }) => ({ ...change, id: finding.id, finding })),
  );
  const fixed = changes.filter(({ outcome }) => outcome === 'fixed');
  const partial = changes.filter(({ outcome }) => outcome === 'partial');
  const items = [...fixed, ...partial].map(({ finding, outcome, summary }) => {
    const line =
      slice.kind === 'review'
        ? findingLine(finding, outcome === 'partial' ? ' (in part)' : '')
        : quotePlain(finding.title, ITEM_WIDTH);
    return commitItem(line, quotePlain(summary, SUMMARY_LENGTH));
  });
  const trailer = trailerLines({
    key: slice.key,
    round,
    fixed: fixed.map(({ id }) => id),
    partial: partial.map(({ id }) => id),
    pull,
  });
  return `${slice.subject}\n\n${items.join('\n')}\n\n${trailer}\n`;
}
