import colors from 'picocolors';
import type { ListedCheck } from '../../queries/check-list.js';
import { plain, table } from './text.js';

const STATE_COLOURS: Partial<Record<ListedCheck['state'], (text: string) => string>> = {
  passed: colors.green,
  failed: colors.red,
  skipped: colors.dim,
};

export function checksView(checks: ListedCheck[]): string {
  if (checks.length === 0) return 'No check has reported, and none is known to be coming.';
  const rows = checks.map(({ name, workflow, state, isRequired, isCounted, note }) => [
    plain(workflow === null || workflow === name ? name : `${workflow} / ${name}`) +
      (isRequired ? ' (required)' : ''),
    (isCounted ? (STATE_COLOURS[state] ?? colors.yellow) : colors.dim)(state.replace('_', ' ')),
    plain(note ?? ''),
  ]);
  return table(['Check', 'State', ''], rows);
}
