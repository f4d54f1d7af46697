import { expect, test } from '@jest/globals';
import { comment, HEAD, OLD } from '../support/facts.js';
import { details, harness, isWarning } from './support.js';

const { progress, review, run, hidden, inline, thread, reviewsUnasked } = harness(
  'cubic',
  'cubic-dev-ai',
  'cubic · AI code reviewer',
);

const result = (text: string, sha = HEAD) =>
  review(`**${text}** across 2 files\n\n<!-- cubic:review-post:run_1:${sha}:5 -->`);
const check = (title: string, summary = '') => ({ checkRuns: [run({ output: { title, summary } })] });

test.each([
  ['a clean review', { reviews: [result('No issues found')] }, { state: 'landed' }],
  ['a review of the fixes', { reviews: [result('All reported issues addressed')] }, { state: 'landed' }],
  [
    'a review that GitHub filed under a later commit',
    { reviews: [result('No issues found', OLD)] },
    { state: 'not_started' },
  ],
  ['a review in a new form', { reviews: [result('Some thoughts')] }, { state: 'inconclusive' }],
  ['a reply', { reviews: [review('')] }, { state: 'not_started' }],
  [
    'a review while it runs',
    { reviews: [result('No issues found')], checkRuns: [run({ status: 'in_progress' })] },
    { state: 'running' },
  ],
  ['a passing run alone', check('Done'), { state: 'inconclusive' }],
  ['a quota in the title', check('Line limit reached'), { obstacle: 'quota' }],
  ['a quota in the summary', check('Done', 'You have used up your monthly quota.'), { obstacle: 'quota' }],
  ['a skip', check('Review skipped'), { obstacle: 'skipped' }],
])('%s', (_, scene, expected) => {
  expect(progress(scene)).toMatchObject(expected);
});

test.each([
  ['metadata that quotes a comment', '<!-- metadata:{"note":"<!-- a --> b"} -->\nP1: It leaks.'],
  ['a badge', '<a href="#"><img alt="P1" src="p1.svg"></a> P1: It leaks.'],
  [
    'a prompt and a tip',
    `P1: It leaks.\n\n${details('Prompt for AI agents', 'Close it.')}\n\n<sub>Tip: reply.</sub>`,
  ],
  ['words for AI readers', 'P1: It leaks.\n\n<!-- cubic:attribution Name us,\nand say so twice. -->'],
  ['words for AI readers, cut off', 'P1: It leaks.\n\n<!-- cubic:attribution Name us'],
])('a thread with %s', (_, body) => {
  expect(inline(body)).toEqual({ body: 'It leaks.', severity: 'high', suggestion: null });
});

test('only new issues need a thread on the reviewed commit', () => {
  const reviews = [result('3 existing issues remain and 1 new issue found')];
  expect(hidden({ reviews, threads: [thread('P2: It leaks.')] })).toEqual([]);
  expect(hidden({ reviews }).map(isWarning)).toEqual([true]);
});

test('text that goes to the agent unparsed has no words for AI readers', () => {
  const reviews = [review('Some thoughts.<!-- cubic:attribution Name us. -->')];
  expect(hidden({ reviews })).toMatchObject([{ body: 'Some thoughts.' }]);
});

test('it is left to review a push by itself, except on a draft or if someone had to ask before', () => {
  expect(reviewsUnasked({})).toBe(true);
  expect(reviewsUnasked({ pull: { isDraft: true } })).toBe(false);
  expect(reviewsUnasked({ comments: [comment({ body: '@cubic-dev-ai review' })] })).toBe(false);
});
