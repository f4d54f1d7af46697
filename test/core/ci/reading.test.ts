import { expect, test } from '@jest/globals';
import { BOTS } from '../../../src/bots/index.js';
import { ciChecks, mergeChecks } from '../../../src/core/take-snapshot.js';
import { checkRun, facts, workflowRun } from '../../support/facts.js';

const COPILOT = 'copilot-pull-request-reviewer';
const states = (scene: Parameters<typeof facts>[0], read = ciChecks) =>
  read({ facts: facts(scene), bots: BOTS }).map(({ name, state }) => `${name} ${state}`);

test("a run of GitHub's own that has no job yet is pending, unless it is Copilot's", () => {
  const queued = (name: string) => ({
    workflowRuns: [workflowRun({ name, event: 'dynamic', status: 'queued' })],
  });
  expect(states(queued('CodeQL'))).toEqual(['CodeQL pending']);
  expect(states(queued('Running Copilot Code Review'))).toEqual([]);
});

test("no job of Copilot's run is CI, but a required one holds the merge", () => {
  const scene = {
    workflowRuns: [workflowRun({ name: 'Copilot review', event: 'dynamic', conclusion: 'failure' })],
    checkRuns: [COPILOT, 'Prepare'].map((name, id) => checkRun({ id, name, conclusion: 'failure' })),
    rules: { requiredChecks: [COPILOT] },
  };
  expect(states(scene)).toEqual([]);
  expect(states(scene, mergeChecks)).toEqual([`${COPILOT} failed`]);
});

test.each([
  ['failure', ['lint passed', 'test missing']],
  ['success', ['lint passed']],
])('a required check that only a replaced run has, with %s', (conclusion, expected) => {
  const scene = {
    workflowRuns: [workflowRun({ conclusion }), workflowRun({ id: 21, suiteId: 11 })],
    checkRuns: [checkRun({ conclusion }), checkRun({ id: 2, name: 'lint', suiteId: 11 })],
    rules: { requiredChecks: ['test'] },
  };
  expect(states(scene)).toEqual(expected);
});
