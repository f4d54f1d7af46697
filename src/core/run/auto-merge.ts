import type { Pull } from '../pull/facts.js';

/** One sentence if someone has enabled GitHub's own auto-merge, else none. */
export function autoMergeWarning({ autoMergeBy }: Pick<Pull, 'autoMergeBy'>): string[] {
  if (autoMergeBy === null) return [];
  return [
    `${autoMergeBy} has enabled auto-merge, so GitHub may merge this as soon as its required checks pass, ` +
      'before the review bots have finished.',
  ];
}
