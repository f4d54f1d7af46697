import { expect, test } from '@jest/globals';
import { fingerprintOf } from '../../src/core/pull/findings/ids.js';
import { at, checkRun, workflowRun } from '../support/facts.js';
import { fence, harness } from './support.js';

const { progress, run, thread, inline } = harness('codeql', 'github-advanced-security', 'CodeQL');

const results = (title: string) => run({ output: { title } });
const CLEAN = results('No new alerts in code changed by this pull request');
const job = (rest: Parameters<typeof checkRun>[0] = {}) => checkRun({ id: 2, name: 'Analyze (go)', ...rest });
const quality = (rest: Parameters<typeof workflowRun>[0] = {}) => [
  workflowRun({ event: 'dynamic', name: 'Code Quality: PR #7', ...rest }),
];
const alert = (message: string, number = 3) =>
  `## CodeQL / Leaky filter\n\n${message}\n\n[Show more details](https://github.com/o/r/security/code-scanning/${number})`;

test.each([
  ['an alert with its thread', { checkRuns: [results('1 new alert')], threads: [thread('A')] }, 'landed'],
  [
    'more alerts than threads',
    { checkRuns: [results('2 new alerts')], threads: [thread('A')] },
    'inconclusive',
  ],
  ['a passing run that skipped', { checkRuns: [results('Analysis skipped')] }, 'unavailable'],
  ['a language still at work', { checkRuns: [CLEAN, job({ status: 'in_progress' })] }, 'running'],
  ['a language that failed', { checkRuns: [CLEAN, job({ conclusion: 'failure' })] }, 'failed'],
  [
    'a language that passed again',
    { checkRuns: [CLEAN, job({ conclusion: 'failure' }), job({ id: 3 })] },
    'landed',
  ],
  ['a job alone', { checkRuns: [job()] }, 'not_started'],
  ['Code Quality that passed', { checkRuns: [job()], workflowRuns: quality() }, 'landed'],
  [
    'Code Quality just now',
    { checkRuns: [job({ completedAt: at(59) })], workflowRuns: quality() },
    'running',
  ],
  [
    'Code Quality in the queue',
    { checkRuns: [CLEAN], workflowRuns: quality({ status: 'queued' }) },
    'running',
  ],
  [
    'Code Quality that failed',
    { checkRuns: [CLEAN], workflowRuns: quality({ conclusion: 'failure' }) },
    'inconclusive',
  ],
  [
    'Code Quality that skipped its jobs',
    { checkRuns: [job({ conclusion: 'skipped' })], workflowRuns: quality() },
    'inconclusive',
  ],
  [
    'a workflow that takes its name',
    { checkRuns: [job()], workflowRuns: quality({ event: 'push' }) },
    'not_started',
  ],
])('%s', (_, scene, state) => {
  expect(progress(scene).state).toBe(state);
});

test('an alert keeps the markup that it quotes, and loses its links', () => {
  expect(inline(alert('[The label](1) can hold [<!--](2), <img src=x> and -->.'))).toMatchObject({
    body: '## Leaky filter\n\nThe label can hold <!--, <img src=x> and -->.',
    severity: null,
  });
});

test('two alerts with the same words are not the same finding', () => {
  const [one, other] = [3, 4].map((number) => fingerprintOf('a.ts', inline(alert('It leaks.', number))!));
  expect(one).not.toBe(other);
});

test("Code Quality's advice becomes Markdown, and its suggestion stays as it is", () => {
  const suggestion = fence('suggestion', '<p>&lt;</p>');
  const advice = `<p>Drop <code>Box&lt;T&gt;</code>.</p>\n<ul>\n<li>Keep the rest.</li>\n</ul>\n${suggestion}`;
  expect(inline(`## Dead type\n\nNothing uses Box.\n\n---\n\n${advice}`)).toMatchObject({
    body: `## Dead type\n\nNothing uses Box.\n\nDrop \`Box<T>\`.\n\n- Keep the rest.\n\n${suggestion}`,
    suggestion: '<p>&lt;</p>',
  });
});
