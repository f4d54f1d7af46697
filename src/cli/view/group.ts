import colors from 'picocolors';
import { DONE, type GroupStatus, type MemberStatus } from '../../core/queues/status.js';
import { shorten } from '../../core/words.js';
import { stateLabel } from './status.js';
import { plain, table } from './text.js';

function labelOf(state: MemberStatus['state'] | GroupStatus['state']): string {
  if (state === 'done') return colors.green(state);
  return state === 'blocked' || state === 'skipped' ? colors.dim(state) : stateLabel(state);
}

/** Where the rows do not fit, those that are done give way. */
export function groupView({ state, summary, needs, pulls }: GroupStatus, mostRows = Infinity): string {
  const shown = (pulls.length > mostRows ? pulls.filter((pull) => !DONE.includes(pull.state)) : pulls).slice(
    0,
    mostRows,
  );
  const rows = shown.map((pull) => [
    `#${pull.number}`,
    plain(shorten(pull.title, 32)),
    labelOf(pull.state),
    String(pull.round),
    plain(shorten(pull.summary, 70)),
  ]);
  const remarks = [
    ...needs,
    ...shown.flatMap((pull) => pull.needs.map((need) => `#${pull.number}: ${need}`)),
  ];
  return [
    `${labelOf(state)}  ${colors.bold(plain(summary))}`,
    rows.length > 0 ? table(['Pull', 'Title', 'State', 'Rounds', ''], rows) : '',
    remarks.map((remark) => `${colors.yellow('!')} ${plain(remark)}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A pipe gets one line for each thing that has changed. */
export function groupNews(status: GroupStatus, before: GroupStatus | undefined): string[] {
  const linesOf = ({ summary, needs, pulls }: GroupStatus): string[] => [
    ...pulls.map((pull) => [`#${pull.number} ${pull.state}: ${pull.summary}`, ...pull.needs].join('. ')),
    summary,
    ...needs,
  ];
  const told = new Set(before ? linesOf(before) : []);
  return linesOf(status).filter((line) => !told.has(line));
}
