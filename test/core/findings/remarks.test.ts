import { describe, expect, it } from '@jest/globals';
import { asksNothing, isHold } from '../../../src/core/pull/findings/remarks.js';

describe('a hold', () => {
  it.each([
    'do not merge yet',
    "Don't merge until Monday",
    'Please don’t merge.',
    'DO-NOT-MERGE',
    'DO_NOT_MERGE',
    'Do **not** merge this',
    'Do not merge without QA',
    "don't merge while the migration runs",
    "Let's not ship this today",
    'This should not be merged as is',
    "LGTM, but please wait for Rui's review",
    'Wait for the release before you merge',
    "This isn't ready to merge",
    'Can we hold off?',
    "Don't merge if the migration hasn't run",
    "don't merge right now",
    'Do not merge pending legal review',
    'No merge until Monday',
    'Blocked on #123',
    '/hold for the release',
    '/wip',
    'We are in a code freeze',
    'Nice.\r\n\r\n/hold\r\n',
    'Do not merge\r\nThe migration comes first',
    '> [!WARNING]\n> Do not merge yet',
    '> Can I merge?\n\nNo, do not merge yet',
    '/togreen pause\nDo not merge yet',
  ])('is %j', (body) => {
    expect([isHold(body), asksNothing(body)]).toEqual([true, false]);
  });

  it.each([
    ['a request about code', "Don't merge these two lists"],
    ['a word that only starts alike', "Don't merge items twice"],
    ['a reminder', "Don't forget to merge this"],
    ['the end of one', '/hold cancel'],
    ['a quote', '> do not merge yet\n\nThat is over now'],
    ['inline code', 'Rename the `do not merge` label'],
    ['a block of code', 'The log says:\n```\nstarting\ndo not merge yet\n```'],
    ['a hidden comment', 'Done\n<!--\ntemplate\ndo not merge yet\n-->'],
    ['struck out', '~~Do not merge yet~~ Go ahead'],
    ["a command's reason", '/togreen done f1 The code freeze is over'],
  ])('is not %s', (_what, body) => {
    expect(isHold(body)).toBe(false);
  });
});

describe('a remark that plainly asks for nothing', () => {
  it.each([
    '',
    'thanks!',
    'LGTM 🚀',
    '👍🏽',
    ':+1: :tada:',
    '+1',
    'Nice catch, thank you @marta-fern ❤️',
    '> Fixed in 1a2b3c4\n\nThanks :)',
    '@codex review',
    '/retest',
    'Looks right.\r\n\r\n/togreen approve f1',
  ])('is %j', (body) => {
    expect(asksNothing(body)).toBe(true);
  });

  it.each([
    'LGTM but please rename x',
    'why not use a map?',
    'Looks good?',
    'not good',
    '-1',
    ':-1:',
    ':x:',
    ':no_entry:',
    '✋',
    '⚠️',
    '？',
    'Bitte noch nicht mergen',
    '请先不要合并',
    'Merci !',
    '> The index is off by one',
    '> [!NOTE]\n> Add a test\n\nThanks',
    '```suggestion\n```',
    '![screenshot](https://example.com/a.png)',
  ])('is not %j, which the agent reads', (body) => {
    expect(asksNothing(body)).toBe(false);
  });
});
