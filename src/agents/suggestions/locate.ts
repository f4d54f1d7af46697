import { readFile } from 'node:fs/promises';
import type { AgentContext, TaskFinding } from '../agent.js';
import { kindOf, pathInWorktree } from '../worktree-path.js';
import { type Edit, follow, linesOf, type Span } from './lines.js';

export type Located =
  | { kind: 'applicable'; file: string; edit: Edit }
  | { kind: 'already_applied' }
  | { kind: 'refused'; reason: string };

/** Stands for the start and the end of a file. No line can equal it. */
const EDGE = '\n';

/** Works out what a finding's suggestion means for the file as it is now. */
export async function locate(finding: TaskFinding, context: AgentContext): Promise<Located> {
  const { path, origin, suggestion } = finding;
  if (suggestion === null) return refuse('It has no suggestion to apply, and no coding agent is set up.');
  if (finding.guidance) return refuse('Following guidance takes a coding agent, and none is set up.');
  if (path === null || origin.line === null) return refuse('Its suggestion names no lines to replace.');
  if (suggestion.includes('\uFFFD'))
    return refuse('Its suggestion has characters that were lost in decoding.');

  const file = pathInWorktree(context.worktree, path);
  if (file === null || kindOf(file) !== 'file')
    return refuse('Its path is not a regular file of the branch.');
  const reviewed = origin.commit === null ? null : await context.readAt(origin.commit, path);
  if (reviewed === null) return refuse('The version of the file that was reviewed is no longer available.');

  const before = linesOf(reviewed);
  const flagged = { start: (origin.startLine ?? origin.line) - 1, end: origin.line };
  if (flagged.start < 0 || flagged.start >= flagged.end || flagged.end > before.length) {
    return refuse('The lines that it names are not in the file.');
  }
  const now = linesOf(await readFile(file));
  const lines = suggestion === '' ? [] : linesOf(Buffer.from(`${suggestion}\n`));
  return compare(file, before, now, { ...flagged, lines });
}

function compare(file: string, before: string[], now: string[], edit: Edit): Located {
  const { start, end, lines } = edit;
  const wanted = [...before.slice(0, start), ...lines, ...before.slice(end)];
  if (wanted.join(EDGE) === before.join(EDGE) && wanted.length === before.length) {
    return refuse('Its suggestion is the same as the code that it objects to.');
  }
  const suggested = { start, end: start + lines.length };
  const target = follow(before, now, edit);
  const isUntouched = target !== null && standsWithNeighbours(before, now, edit);
  if (!isUntouched && standsWithNeighbours(wanted, now, suggested)) return { kind: 'already_applied' };
  if (target === null) return refuse('The flagged lines have changed since the review.');

  // A suggestion that only adds lines leaves the flagged ones standing, and must not go in twice.
  const mayBeApplied = !isUntouched && lines.length > end - start && follow(wanted, now, suggested) !== null;
  if (mayBeApplied)
    return refuse('The code has changed since the review, and may have the suggestion already.');
  return { kind: 'applicable', file, edit: { ...target, lines } };
}

/** The neighbours prove that these are the lines in question, and not some that look the same. */
function standsWithNeighbours(version: string[], now: string[], { start, end }: Span): boolean {
  return follow([EDGE, ...version, EDGE], [EDGE, ...now, EDGE], { start, end: end + 2 }) !== null;
}

function refuse(reason: string): Located {
  return { kind: 'refused', reason };
}
