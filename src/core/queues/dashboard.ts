import { quoteLine } from '../quote.js';
import { counted } from '../words.js';
import { type GroupStatus, type MemberStatus, mostPressing, needsIn } from './status.js';

const MOST_ROWS = 60;
const MOST_NEEDS = 20;

/**
 * The text that the Temporal UI shows for a queue or a stack. It repeats the title, since continue-as-new drops the
 * static summary.
 */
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
  // The Temporal UI gives the table half a page and no padding, so it has two columns and pads them itself.
  const cells = [
    `[#${number}](${url}) ${quoteLine(title, 30)}\u2003`,
    `${quoteLine(summary, 120)}${round > 0 ? ` (${counted(round, 'round')})` : ''}`,
  ];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}
