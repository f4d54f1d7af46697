import { placeOf } from '../finding.js';
import { commitItem } from '../record/commit-body.js';
import { trailerLine } from '../record/trailer.js';
import { followersOf } from '../run/duplicates.js';
import type { Ledger, Slice } from '../run/ledger.js';
import { quotePlain } from './quote.js';

const SUBJECT_LENGTH = 72;
const SUMMARY_LENGTH = 300;

/** @param prefix `fix(auth)` */
export function commitSubject(prefix: string, summaries: string[], path: string | null): string {
  const [only = ''] = summaries;
  const sentence = only.trim().split(/(?<=[a-z`)])\.\s|\n/, 1)[0] ?? '';
  const many = `address ${summaries.length} review findings${path === null ? '' : ` in ${path.split('/').at(-1) ?? ''}`}`;
  const text =
    summaries.length === 1
      ? sentence.replace(/\.$/, '').replace(/^[A-Z](?=[a-z ])/, (c) => c.toLowerCase())
      : many;
  return quotePlain(`${prefix}: ${text || 'address a review finding'}`, SUBJECT_LENGTH);
}

export function commitMessage(ledger: Ledger, slice: Slice, round: number, pull: number): string {
  const changes = slice.changes.flatMap((change) =>
    [ledger.entries[change.id] ?? [], followersOf(ledger, change.id)]
      .flat()
      .map(({ finding }) => ({ ...change, id: finding.id, finding })),
  );
  const fixed = changes.filter(({ outcome }) => outcome === 'fixed');
  const partial = changes.filter(({ outcome }) => outcome === 'partial');
  const items = [...fixed, ...partial].map(({ finding, outcome, summary }) => {
    const title = quotePlain(finding.title, 80);
    const quoted = `${quotePlain(placeOf(finding), 200)}: "${title}"${outcome === 'partial' ? ' (in part)' : ''}`;
    return commitItem(slice.kind === 'review' ? quoted : title, quotePlain(summary, SUMMARY_LENGTH));
  });
  const trailer = trailerLine({
    key: slice.key,
    round,
    fixed: fixed.map(({ id }) => id),
    partial: partial.map(({ id }) => id),
    pull,
  });
  return `${slice.subject}\n\n${items.join('\n')}\n\n${trailer}\n`;
}
