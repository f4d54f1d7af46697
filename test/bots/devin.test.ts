import { expect, test } from '@jest/globals';
import type { CommitStatus } from '../../src/core/pull/facts.js';
import { at, comment, commitStatus, OLD } from '../support/facts.js';
import { details, fence, harness, isWarning } from './support.js';

const { author, progress, review, hidden, inline, thread, reviewsUnasked } = harness(
  'devin',
  'devin-ai-integration',
);

const MARKER = '<!-- devin-review-comment {"id": "BUG_1"} -->\n\n';
const FOUND = '**Devin Review** found 1 potential issue.';
const CLEAN = '## ✅ Devin Review: No Issues Found';
const status = (description: string, rest: Partial<CommitStatus> = {}) => ({
  statuses: [commitStatus({ context: 'Devin Review', creator: author, description, ...rest })],
});

test.each([
  ['a completed status', status('Completed analysis in 1m'), { state: 'landed' }],
  [
    'a status just completed',
    status('Completed analysis in 1m', { updatedAt: at(59) }),
    { state: 'running' },
  ],
  [
    'a review while its status is pending',
    { ...status('', { state: 'pending' }), reviews: [review(CLEAN)] },
    { state: 'running' },
  ],
  ['a passing status without credits', status('Skipped, no credits left'), { obstacle: 'quota' }],
  ['a passing status that skipped', status('Review skipped for a draft'), { obstacle: 'skipped' }],
  ['a passing status in other words', status('All set'), { state: 'inconclusive' }],
  ['a failed status', status('', { state: 'error' }), { state: 'failed' }],
  [
    'a review in a new form',
    { reviews: [review('**Devin Review** has thoughts.')] },
    { state: 'inconclusive' },
  ],
  ["the coding agent's review", { reviews: [review('I pushed the change.')] }, { state: 'not_started' }],
])('%s', (_, scene, expected) => {
  expect(progress(scene)).toMatchObject(expected);
});

test.each([
  ['🔴', 'high'],
  ['🟡', 'medium'],
  ['🚩', 'low'],
  ['📝', 'nit'],
])('a thread that starts with %s', (icon, severity) => {
  const text = `**It leaks**\n\n${fence('suggestion', 'close();')}`;
  const footer = '---\n*Was this helpful? React to say so.*';
  expect(
    inline(`${MARKER}${icon} ${text}\n\n${details('Prompt for agents', 'Close it.')}\n\n${footer}`),
  ).toEqual({
    body: text,
    severity,
    suggestion: 'close();',
  });
});

test("a count is met only by the reviewer's own threads", () => {
  const reviews = [review(FOUND)];
  expect(hidden({ reviews, threads: [thread(`${MARKER}It leaks.`)] })).toEqual([]);
  expect(hidden({ reviews, threads: [thread('I changed this line.')] }).map(isWarning)).toEqual([true]);
});

test('findings that are only on its site stand until a newer review', () => {
  const link = 'https://app.devin.ai/review/fernworks/seedbank/pull/7';
  const first = review(`${CLEAN}\n\nView 3 additional findings.\n\n<a href="${link}">`, { commit: OLD });
  expect(hidden({ reviews: [first] })).toMatchObject([
    { standing: true, declared: 3, askPerson: 'off_github', warning: expect.stringContaining(link) },
  ]);
  expect(hidden({ reviews: [first, review(CLEAN, { id: '101' })] })).toMatchObject([{ standing: false }]);
});

test('it is left to review a push by itself, unless someone had to ask before', () => {
  const reviews = [review(CLEAN, { commit: OLD })];
  expect(reviewsUnasked({ reviews })).toBe(true);
  expect(reviewsUnasked({ reviews, comments: [comment({ body: '/devin review' })] })).toBe(false);
  expect(reviewsUnasked({})).toBe(false);
});
