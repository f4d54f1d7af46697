import { expect, it } from '@jest/globals';
import { holdingLabels } from '../../src/core/pull/holding-labels.js';
import { DEFAULT_SETTINGS } from '../../src/core/settings.js';

it('knows the labels that say not to merge', () => {
  const labels = [
    ...['needs-human', 'do-not-merge', 'do-not-merge/hold', 'DO NOT MERGE', "Don't merge yet", 'DoNotMerge'],
    ...[
      'do_not_merge',
      'DNM',
      'no-merge',
      'no-automerge',
      'hold',
      'On Hold',
      'status: on hold',
      'hold/legal',
    ],
    ...['WIP', '🚧 WIP', ':construction: wip', 'work-in-progress', 'blocked', 'S-blocked', 'status/blocked'],
    ...['blocked: design', 'blocked-by-upstream', 'not ready to merge'],
  ];
  expect(holdingLabels(labels, DEFAULT_SETTINGS.labels)).toEqual(labels);
});

it('takes no other label for one', () => {
  const labels = [
    ...['bug', 'unblocked', 'not blocked', 'release-blocker', 'blocked users', 'threshold', 'placeholder'],
    ...['swipe', 'ready to merge', 'automerge', 'no-merge-commits', 'area/legal-hold', 'do-not-backport'],
  ];
  expect(holdingLabels(labels, DEFAULT_SETTINGS.labels)).toEqual([]);
});
