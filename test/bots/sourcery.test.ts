import { expect, test } from '@jest/globals';
import { at } from '../support/facts.js';
import { details, harness, isWarning } from './support.js';

const sourcery = harness('sourcery', 'sourcery-ai', 'Sourcery review');
const { progress, hidden, run, review, thread } = sourcery;

const GREAT = "Hey - I've reviewed your changes and they look great!";

test.each([
  [
    'a quick check',
    { reviews: [review('### Sourcery assessment\n\n**Approved.**')], checkRuns: [run()] },
    { state: 'not_started' },
  ],
  ['a green run alone', { checkRuns: [run()] }, { state: 'not_started' }],
  ['a green run that has just ended', { checkRuns: [run()], readAt: at(6) }, { state: 'running' }],
  ['a skipped run alone', { checkRuns: [run({ conclusion: 'skipped' })] }, { obstacle: 'skipped' }],
  ['a red run alone', { checkRuns: [run({ conclusion: 'failure' })] }, { state: 'failed' }],
  [
    'a red run with its review',
    { checkRuns: [run({ conclusion: 'failure' })], reviews: [review("Hey - I've found 1 security issue")] },
    { state: 'landed' },
  ],
  ['a reply after the review', { reviews: [review(GREAT), review('', { id: '101' })] }, { state: 'landed' }],
  ['a review in a new form', { reviews: [review('Greetings.')] }, { state: 'inconclusive' }],
])('%s', (_, scene, expected) => {
  expect(progress(scene)).toMatchObject(expected);
});

test.each([
  [
    'Sorry, this account has used its review budget of 9.\n\nYou can request another review in 6 hours and 12 minutes.',
    { obstacle: 'rate_limit', retryAt: at(376) },
  ],
  ['Sorry @marta-fern, you have reached your weekly rate limit of 9 diff characters.', { obstacle: 'quota' }],
  [
    'Sorry @marta-fern, your pull request is larger than the review limit of 9 diff characters',
    { obstacle: 'size' },
  ],
  ['Sorry, we are unable to review this pull request', { obstacle: 'refused' }],
])('%s', (body, expected) => {
  const scene = {
    reviews: [review(body, { submittedAt: at(4) })],
    checkRuns: [run({ conclusion: 'skipped' })],
  };
  expect(progress(scene)).toMatchObject(expected);
});

test('security results count once, and general comments have no place', () => {
  const body = `Hey - I've found 2 security issues, 1 other issue, and left some high level feedback:

**Security issues**:
- A key is committed. ([link](https://x.test))
- The shell is injectable. ([link](https://x.test))

**General comments**:

- Share the expiry rule:
  - in stock
  - in labels

${details('Prompt for AI Agents', '~~~markdown\n- Share the expiry rule\n~~~')}`;
  const threads = [thread('**security (gitleaks):** A key is committed.'), thread('**issue:** Wrong.')];
  expect(hidden({ reviews: [review(body)], threads })).toMatchObject([
    { body: 'The shell is injectable.', severity: 'high' },
    { body: 'Share the expiry rule:\n  - in stock\n  - in labels', path: null, standing: true },
  ]);
});

test.each([
  "Hey - I've found 2 issues",
  "Hey - I've left some high level feedback:\n\n1. Numbered now.",
  "Hey - I've had a thought. It leaks.",
  `${GREAT}\n\n${details('Second thoughts', 'It leaks.')}`,
])('drift is reported (%#)', (body) => {
  expect(hidden({ reviews: [review(body)] }).map(isWarning)).toEqual([true]);
});

test('asking for a person is no finding', () => {
  expect(hidden({ reviews: [review(`${GREAT}\n\n**Needs a human reviewer.**`)] })).toEqual([]);
});

test.each([
  ['**issue (bug_risk):** Wrong.', 'medium'],
  ['**🚨 suggestion (security):** Escape it.', 'high'],
  ['**suggestion:** Shorter.', 'low'],
  ['nitpick (performance): Cache it.', 'nit'],
  ['Plain words.', null],
])('%s', (body, severity) => {
  expect(sourcery.inline(body)).toEqual({ body, severity, suggestion: null });
});
