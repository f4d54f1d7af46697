import { readFile } from 'node:fs/promises';
import type { AgentContext, TaskFinding } from '../agent.js';
import { kindOf, pathInWorktree } from '../worktree-path.js';
import { type Edit, findSpan, linesOf, type Span } from './lines.js';

export type Located =
  | { kind: 'applicable'; file: string; edit: Edit }
  | { kind: 'already_applied' }
  | { kind: 'refused'; reason: string };

/** This extra line marks the start and the end of a file. No real line can equal it. */
const FILE_BOUNDARY = '\n';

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
  if (wanted.join(FILE_BOUNDARY) === before.join(FILE_BOUNDARY) && wanted.length === before.length) {
    return refuse('Its suggestion is the same as the code that it objects to.');
  }
  const suggested = { start, end: start + lines.length };
  const target = findSpan(before, now, edit);
  const isUntouched = target !== null && isPresentWithContext(before, now, edit);
  if (!isUntouched && isPresentWithContext(wanted, now, suggested)) return { kind: 'already_applied' };
  if (target === null) return refuse('The flagged lines have changed since the review.');

  // A suggestion that only adds lines leaves the flagged ones unchanged, so it could be applied twice by mistake.
  const mayBeApplied =
    !isUntouched && lines.length > end - start && findSpan(wanted, now, suggested) !== null;
  if (mayBeApplied)
    return refuse('The code has changed since the review, and may have the suggestion already.');
  return { kind: 'applicable', file, edit: { ...target, lines } };
}

/**
 * Whether a span is still there with the same line before and after it, which tells it from lines that only
 * look the same.
 */
function isPresentWithContext(version: string[], now: string[], { start, end }: Span): boolean {
  return (
    findSpan([FILE_BOUNDARY, ...version, FILE_BOUNDARY], [FILE_BOUNDARY, ...now, FILE_BOUNDARY], {
      start,
      end: end + 2,
    }) !== null
  );
}

function refuse(reason: string): Located {
  return { kind: 'refused', reason };
}
