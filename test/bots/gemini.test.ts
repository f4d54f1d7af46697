import { expect, test } from '@jest/globals';
import { at, OLD } from '../support/facts.js';
import { details, harness, isWarning } from './support.js';

const gemini = harness('gemini', 'gemini-code-assist');
const { progress, review, comment } = gemini;

const QUOTA = '> [!WARNING]\n> You have reached your daily quota limit. Please wait up to 24 hours.';
const SUNSET = comment(
  '> [!CAUTION]\n> The consumer version of Gemini Code Assist on GitHub has been sunset.',
  -20,
);
const badge = (alt: string) => `![${alt}](https://www.gstatic.com/codereviewagent/${alt}-priority.svg)`;

test.each([
  ['the daily quota', { comments: [comment(QUOTA)] }, { obstacle: 'rate_limit', retryAt: at(5 + 24 * 60) }],
  ['a quota before the push', { comments: [comment(QUOTA, -5)] }, { state: 'not_started' }],
  [
    'a review after the quota',
    { comments: [comment(QUOTA, 1)], reviews: [review('## Code Review')] },
    { state: 'landed' },
  ],
  [
    '👀 after the quota',
    { comments: [comment(QUOTA)], reactions: [gemini.react('eyes', 6)] },
    { state: 'running' },
  ],
  ['a shutdown before the push', { comments: [SUNSET] }, { obstacle: 'refused' }],
  [
    'a shutdown that a review followed',
    { comments: [SUNSET], reviews: [review('## Code Review', { commit: OLD })] },
    { state: 'not_started' },
  ],
  [
    'unsupported files',
    { reviews: [review('> [!NOTE]\n> Gemini is unable to generate a review for this pull request.')] },
    { obstacle: 'refused' },
  ],
  ['a summary', { reviews: [review('## Summary of Changes')] }, { state: 'not_started' }],
  ['a review in a new form', { reviews: [review('## Thoughts')] }, { state: 'inconclusive' }],
])('%s', (_, scene, expected) => {
  expect(progress(scene)).toMatchObject(expected);
});

test.each([
  [badge('critical'), 'high'],
  [`${badge('security-high')} ${badge('medium')}`, 'high'],
  [badge('medium'), 'medium'],
  [badge('low'), 'low'],
])('the severity of %s', (badges, severity) => {
  expect(gemini.inline(`${badges}\n\nWrong.`)).toEqual({ body: 'Wrong.', severity, suggestion: null });
});

test('an unknown section is reported', () => {
  const reviews = [review(`## Code Review\n\n${details('More', 'It leaks.')}`)];
  expect(gemini.hidden({ reviews }).map(isWarning)).toEqual([true]);
});
