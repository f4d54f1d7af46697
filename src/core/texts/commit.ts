import { placeOf } from '../finding.js';
import { trailerLine } from '../record/trailer.js';
import { followersOf } from '../run/duplicates.js';
import type { Ledger, Slice } from '../run/ledger.js';
import { quotePlain } from './quote.js';

const SUBJECT_LENGTH = 72;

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
  const changes = slice.changes.flatMap(({ id, outcome }) =>
    [ledger.entries[id] ?? [], followersOf(ledger, id)].flat().map(({ finding }) => ({ finding, outcome })),
  );
  const lines = changes.map(({ finding, outcome }) => {
    const title = quotePlain(finding.title, 80);
    if (slice.kind !== 'review') return `- ${title}`;
    return `- ${quotePlain(placeOf(finding), 200)}: "${title}"${outcome === 'partial' ? ' (in part)' : ''}`;
  });
  const idsOf = (wanted: string): string[] =>
    changes.filter(({ outcome }) => outcome === wanted).map(({ finding }) => finding.id);
  const trailer = trailerLine({
    key: slice.key,
    round,
    fixed: idsOf('fixed'),
    partial: idsOf('partial'),
    pull,
  });
  return `${slice.subject}\n\n${lines.join('\n')}\n\n${trailer}\n`;
}
