import { quotePlain } from '../../core/texts/quote.js';
import { listed } from '../../core/words.js';
import { scopeOf } from '../../workspace/scope.js';
import { type Goal, needingApproval, type Assignment, UNSCORED } from './goal.js';

const CONFLICT_MARKER = /^(?:<{7}|>{7}) /m;

export async function conflictGoal(
  { workshop, order }: Assignment,
  { base, tip }: { base: string; tip: string },
): Promise<Goal> {
  const { clone, worktree } = workshop;
  await clone.fetch(tip);
  const { tree: start, conflicts } = await worktree.merge(order.head, tip);
  const guidance = order.subjects[0]?.guidance;
  const reasons = conflicts.length > 0 ? [`an agent resolved the conflicts in ${listed(conflicts)}`] : [];
  return {
    start,
    task: conflicts.length > 0 ? { task: 'resolve_conflicts', base, files: conflicts, guidance } : null,
    scope: (tree, files) =>
      scopeOf(clone, { from: start, to: tree }, files, { paths: conflicts, text: guidance ?? '' }),
    async doubt(tree) {
      const texts = await Promise.all(conflicts.map((path) => clone.readAt(tree, path)));
      const unresolved = conflicts.filter((_path, index) =>
        CONFLICT_MARKER.test(texts[index]?.toString() ?? ''),
      );
      return unresolved.length > 0 ? `The agent left conflict markers in ${listed(unresolved)}.` : null;
    },
    score: () => needingApproval(UNSCORED, reasons),
    subject: () => quotePlain(`${order.prefix}: merge ${base} into the branch`, 120),
  };
}
