import { quoteLine } from '../texts/quote.js';
import { counted } from '../words.js';
import { type GroupStatus, type MemberStatus, mostPressing, needsIn } from './status.js';

const MOST_ROWS = 60;
const MOST_NEEDS = 20;

/** The current details of a queue or a stack. They name it, since continue-as-new drops the static summary. */
export function groupDashboard(title: string, status: GroupStatus): string {
  const { state, summary, pulls } = status;
  const needs = needsIn(status).slice(0, MOST_NEEDS);
  const rows = mostPressing(pulls, MOST_ROWS).map(row);
  return [
    `### ${quoteLine(summary)}`,
    `State: **${state}** · ${quoteLine(title)}`,
    needs.map((need) => `- ${quoteLine(need, 600)}`).join('\n'),
    rows.length > 0 && ['| Pull request | Standing |', '| :-- | :-- |', ...rows].join('\n'),
    pulls.length > rows.length && `The \`status\` query lists all ${counted(pulls.length, 'pull request')}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function row({ number, url, title, summary, round }: MemberStatus): string {
  // The UI gives cells no padding and the table half a page, so they are few and bring their own space.
  const cells = [
    `[#${number}](${url}) ${quoteLine(title, 30)}\u2003`,
    `${quoteLine(summary, 120)}${round > 0 ? ` (${counted(round, 'round')})` : ''}`,
  ];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}
