import { expect, test } from '@jest/globals';
import { at, checkRun, comment, person } from '../support/facts.js';
import { harness, isWarning } from './support.js';

const claude = harness('claude', 'claude', 'Claude Code Review');
const { progress, hidden } = claude;

const annotation = (line: number, title: string) => ({
  path: 'src/stock.ts',
  line,
  level: 'warning',
  title,
  message: 'Why.',
});
const reviewed = (normal: number, annotations: ReturnType<typeof annotation>[] = []) =>
  claude.run({
    conclusion: 'neutral',
    annotations,
    output: {
      text: `Table\n<!-- bughunter-severity: {"normal": ${normal}, "nit": 0, "pre_existing": 0} -->`,
    },
  });
const titled = (title: string) => claude.run({ conclusion: 'neutral', output: { title } });
const FINISHED = claude.comment('**Claude finished the task**\n\nAll good.');

test.each([
  ['a run with a tally', { checkRuns: [reviewed(0)] }, { state: 'landed' }],
  ['a rerun', { checkRuns: [reviewed(0), claude.run({ id: 2, status: 'queued' })] }, { state: 'running' }],
  ['a run without a tally', { checkRuns: [titled('Done')] }, { state: 'inconclusive' }],
  ['an error', { checkRuns: [titled('Code review encountered an error')] }, { obstacle: 'error' }],
  ['a spending cap', { checkRuns: [titled('Spend cap reached')] }, { obstacle: 'quota' }],
  [
    'a workflow job of the same name',
    { checkRuns: [{ ...reviewed(0), app: 'github-actions' }] },
    { state: 'not_started' },
  ],
  [
    '👀 on a request after an error',
    {
      checkRuns: [titled('Error')],
      comments: [comment({ body: '@claude review once', reactions: [claude.react('eyes', 9)] })],
    },
    { state: 'running' },
  ],
  ['the action at work', { comments: [claude.comment('Claude Code is working…')] }, { state: 'running' }],
  ["the action's result", { comments: [FINISHED] }, { state: 'unavailable', obstacle: 'refused' }],
  [
    "the action's result beside a review",
    { comments: [FINISHED], checkRuns: [reviewed(0)] },
    { state: 'landed' },
  ],
])('%s', (_, scene, expected) => {
  expect(progress(scene)).toMatchObject(expected);
});

test('annotations without a thread are findings', () => {
  const run = reviewed(3, [annotation(14, '🔴 One'), annotation(14, '🟡 Two'), annotation(30, '🟣 Three')]);
  expect(hidden({ checkRuns: [run], threads: [claude.thread('🔴 One\n\nWhy.')] })).toMatchObject([
    { line: 14, body: 'Two\n\nWhy.', severity: 'nit', standing: true },
    { line: 30, body: 'Three\n\nWhy.', severity: 'low' },
  ]);
  expect([run, checkRun()].map((candidate) => claude.adapter.needsAnnotations?.(candidate))).toEqual([
    true,
    false,
  ]);
});

test('a tally above the findings is reported', () => {
  expect(hidden({ checkRuns: [reviewed(1)] }).map(isWarning)).toEqual([true]);
});

test('an inline finding', () => {
  expect(claude.inline('🔴 It leaks.')).toEqual({ body: 'It leaks.', severity: 'high', suggestion: null });
});

test("it reviews unasked only after a writer's request without once", () => {
  const asked = (body: string, login?: string) =>
    claude.reviewsUnasked({ comments: [comment({ body, author: person(login), createdAt: at(-9) })] });
  expect([
    asked('@claude review'),
    asked('@claude review once\n\n<!-- marker -->'),
    asked('@claude review', 'stranger'),
  ]).toEqual([true, false, false]);
});
