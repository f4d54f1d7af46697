import type { Trailer } from './trailer.js';

// A commit lists its findings in the order of its trailer, each with what changed indented below it.

const WRAPPED_LINE = /\S.{0,69}(?= |$)|\S+/g;
const ITEM = /^- .*((?:\n {2}.*)*)/gm;

/** Both texts are single lines. */
export function commitItem(finding: string, summary: string): string {
  return [`- ${finding}`, ...(summary.match(WRAPPED_LINE) ?? [])].join('\n  ');
}

/** What changed, for each finding. A body that someone has reworded says nothing. */
export function summariesIn(message: string, { fixed, partial }: Trailer): Record<string, string> {
  const ids = [...fixed, ...partial];
  const summaries = [...message.matchAll(ITEM)].map(([, lines = '']) => lines.replaceAll('\n  ', ' ').trim());
  if (summaries.length !== ids.length) return {};
  return Object.fromEntries(ids.flatMap((id, index) => (summaries[index] ? [[id, summaries[index]]] : [])));
}
