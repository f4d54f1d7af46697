import { expect, test } from '@jest/globals';
import { interpretFacts } from '../../src/bots/interpret.js';
import { DEFAULT_SETTINGS } from '../../src/core/settings.js';
import { commitStatus, facts, OLD } from '../support/facts.js';
import { harness } from './support.js';

const codeql = harness('codeql', 'github-advanced-security', 'CodeQL');
const devin = harness('devin', 'devin-ai-integration');
const cubic = harness('cubic', 'cubic-dev-ai', 'cubic · AI code reviewer');
const qodo = harness('qodo', 'qodo-code-review');

/** All four have posted on the repository's other pull requests. */
const read = (scene: Parameters<typeof facts>[0]) =>
  interpretFacts(
    facts(scene),
    DEFAULT_SETTINGS,
    [codeql, devin, cubic, qodo].map(({ author }) => author),
  );
const devinSays = (description: string) => ({
  statuses: [commitStatus({ context: 'Devin Review', creator: devin.author, description })],
});

test.each([
  ['posts on other pull requests', {}, []],
  ['CodeQL', { checkRuns: [codeql.run()], threads: [codeql.thread('## Leak')] }, []],
  ["Devin's coding agent", { comments: [devin.comment('I will work on this.')] }, []],
  ["Devin's expired trial", devinSays('Skipped: trial expired'), []],
  ["Qodo's pause", { comments: [qodo.comment('Qodo reviews are paused for this user.')] }, []],
  ["Qodo's description", { comments: [qodo.comment('<h3>PR Summary by Qodo</h3>')] }, []],
  ["Devin's status", devinSays('Completed analysis in 1m'), ['devin']],
  ["cubic's run", { checkRuns: [cubic.run({ status: 'queued' })] }, ['cubic']],
  ["cubic's earlier review", { reviews: [cubic.review('No issues found', { commit: OLD })] }, ['cubic']],
  ["Qodo's placeholder", { comments: [qodo.comment('<h3>Qodo is busy working</h3>')] }, ['qodo']],
  ["Qodo's earlier summary", { comments: [qodo.comment('Code Review by Qodo: Bugs (0)', -5)] }, ['qodo']],
])('whom `reviewers: auto` waits for after %s', (_, scene, ids) => {
  expect(read(scene).chosenBots.required.map(({ id }) => id)).toEqual(ids);
});

test('the alerts of CodeQL are findings though nothing waits for it', () => {
  const { findings } = read({ threads: [codeql.thread('## CodeQL / Leaky filter\n\nIt leaks.')] });
  expect(findings).toMatchObject([{ bot: 'codeql', title: 'Leaky filter', isOpen: true }]);
});
