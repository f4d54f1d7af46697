import { type Posting, withMarker } from '../record/marker.js';
import { redact } from '../redact.js';
import type { Given } from '../run/actions.js';
import { quoteBlock } from '../texts/quote.js';

const LONGEST_DIFF = 40_000;

/** A diff that is not shown whole gets no marker, so a bare `/togreen approve` cannot accept it. */
export function diffComment({ key, id, digest, introduction }: Given<'showDiff'>, diff: string): Posting {
  const shown = diff.replace(/^index .*\n/gm, '');
  const isWhole = shown.length < LONGEST_DIFF && redact(shown) === shown;
  const how = isWhole
    ? `With write access, comment \`/togreen approve ${id}\`, \`/togreen reject ${id} <reason>\` or \`/togreen retry ${id} <guidance>\`.`
    : 'It cannot be shown whole here. `togreen status` shows it, and says how to approve it.';
  const text = [
    introduction,
    quoteBlock(shown.trimEnd() || 'The files stay as git merged them.', 1.5 * LONGEST_DIFF, 'diff'),
    how,
  ];
  return withMarker(text.join('\n\n'), isWhole ? { kind: 'diff', key, id, digest } : { kind: 'note', key });
}
