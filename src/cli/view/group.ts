import colors from 'picocolors';
import { type GroupStatus, type MemberStatus, mostPressing, needsIn } from '../../core/queues/status.js';
import { shorten } from '../../core/words.js';
import { stateLabel } from './status.js';
import { plain, table } from './text.js';

/** The room that a view has. */
export interface Screen {
  columns: number;
  rows: number;
}

/** The headline, the header, the blank lines, what says that there is more, and the cursor. */
const FIXED_LINES = 8;
/** The columns of the number, the state and the rounds at their widest, and the gaps between all five. */
const FIXED_WIDTH = 31;
const LEAST_TITLE = 12;
const MOST_TITLE = 50;
const MOST_SUMMARY = 70;

/** It fits the screen, since a live view that scrolls cannot be drawn over. */
export function groupView(status: GroupStatus, { columns, rows }: Screen): string {
  const { state, summary, pulls } = status;
  const room = Math.max(2, rows - FIXED_LINES);
  const remarks = remarksOf(status, { columns, rows: Math.max(room / 2, room - pulls.length) });
  const shown = mostPressing(pulls, room - heightOf(remarks, columns));
  const more = shown.length < pulls.length ? colors.dim(`\nand ${pulls.length - shown.length} more`) : '';
  return [
    `${labelOf(state)}  ${colors.bold(plain(summary))}`,
    shown.length > 0 ? tableOf(shown, columns) + more : '',
    remarks.map((remark) => remark.replace(/^!/, colors.yellow('!'))).join('\n'),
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

/** The title comes last, where letters of double width shift no other column. */
function tableOf(pulls: MemberStatus[], columns: number): string {
  const room = Math.max(2 * LEAST_TITLE, columns - FIXED_WIDTH);
  const longest = Math.max(...pulls.map(({ summary }) => summary.length));
  const summaryWidth = Math.min(longest, MOST_SUMMARY, room - LEAST_TITLE);
  const rows = pulls.map(({ number, state, round, summary, title }) => [
    `#${number}`,
    labelOf(state),
    String(round),
    clipped(plain(summary), summaryWidth),
    colors.dim(clipped(plain(title), Math.min(MOST_TITLE, room - summaryWidth))),
  ]);
  return table(['Pull', 'State', 'Rounds', 'Now', 'Title'], rows);
}

function remarksOf(status: GroupStatus, { columns, rows }: Screen): string[] {
  const all = needsIn(status).map((need) => `! ${plain(need)}`);
  const kept = all.filter((_, index) => heightOf(all.slice(0, index + 1), columns) <= rows);
  const rest = `! ${all.length - kept.length} more; \`togreen status <pr>\` shows what a run needs.`;
  return kept.length < all.length ? [...kept, rest] : kept;
}

function labelOf(state: MemberStatus['state'] | GroupStatus['state']): string {
  if (state === 'done') return colors.green(state);
  return state === 'blocked' || state === 'skipped' ? colors.dim(state) : stateLabel(state);
}

function heightOf(lines: string[], columns: number): number {
  return lines.reduce((sum, line) => sum + Math.max(1, Math.ceil(widthOf(line) / columns)), 0);
}

function clipped(text: string, width: number): string {
  let length = width;
  while (length > 1 && widthOf(shorten(text, length)) > width) length--;
  return shorten(text, length);
}

/** East Asian letters take two cells. So do emoji, most of which have a length of two already. */
function widthOf(text: string): number {
  return text.replace(/[\u1100-\u115f\u2600-\u27bf\u2e80-\ud7a3\uf900-\uff60]/g, '  ').length;
}
