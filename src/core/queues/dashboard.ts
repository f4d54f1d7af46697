import { quoteLine } from '../texts/quote.js';
import type { GroupStatus } from './status.js';

const MOST_ROWS = 60;

/** The current details of a queue or a stack, for the Temporal UI. */
export function groupDashboard({ state, summary, needs, pulls }: GroupStatus): string {
  const cell = (text: string, length: number): string => quoteLine(text, length).replaceAll('|', '\\|');
  const rows = pulls.slice(0, MOST_ROWS).map((pull) => {
    const doing = cell([pull.summary, ...pull.needs].join(': '), 200);
    return `| [#${pull.number}](${pull.url}) | ${cell(pull.title, 60)} | ${pull.state} | ${pull.round} | ${doing} |`;
  });
  const header = ['| Pull request | Title | State | Rounds | |', '| --- | --- | --- | --- | --- |'];
  return [
    `**${state}** ${quoteLine(summary)}`,
    ...needs.map((need) => quoteLine(need, 600)),
    ...(rows.length > 0 ? [[...header, ...rows].join('\n')] : []),
    ...(pulls.length > MOST_ROWS ? [`The \`status\` query lists all ${pulls.length}.`] : []),
  ].join('\n\n');
}
