import { describe, expect, test } from '@jest/globals';
import { OLD } from '../support/facts.js';
import { harness } from './support.js';

// Beside a review that has landed, the state no longer shows that another could not be read.
describe.each([
  ['copilot', 'copilot-pull-request-reviewer'],
  ['coderabbit', 'coderabbitai'],
  ['codex', 'chatgpt-codex-connector'],
  ['greptile', 'greptile-apps'],
  ['gemini', 'gemini-code-assist'],
  ['bugbot', 'cursor'],
  ['sourcery', 'sourcery-ai'],
  ['devin', 'devin-ai-integration'],
  ['cubic', 'cubic-dev-ai'],
] as const)('a review by %s in an unknown form', (id, login) => {
  const { hidden, review } = harness(id, login);
  const body = '<!-- BUGBOT_REVIEW -->\nOn second thought, it leaks.';

  test('is a finding with its raw text', () => {
    expect(hidden({ reviews: [review(body)] })).toMatchObject([
      { body, standing: true, warning: expect.stringContaining('does not know') },
    ]);
  });

  test('stands on an older commit only if the bot does not repeat itself', () => {
    expect(hidden({ reviews: [review(body, { commit: OLD })] })).toMatchObject([
      { standing: id === 'coderabbit' },
    ]);
  });
});
