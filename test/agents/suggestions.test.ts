import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { AgentContext, TaskFinding } from '../../src/agents/agent.js';
import { suggestionsAgent } from '../../src/agents/suggestions/index.js';
import { writeFiles } from '../support/files.js';
import { aFinding, useCheckouts } from './fixtures.js';

const checkout = useCheckouts()();

function suggest(startLine: number, line: number, suggestion: string | null, id = 'f1') {
  return aFinding({ id, line, suggestion, origin: { commit: 'reviewed', startLine, line } });
}

/** Assesses and fixes a file that read `reviewed` at the review, and reads `now`. One character is one byte. */
async function apply(
  reviewed: string,
  findings: TaskFinding[],
  now = reviewed,
  overrides?: Partial<AgentContext>,
) {
  writeFiles(checkout.worktree, { 'sum.js': Buffer.from(now, 'latin1') });
  const context = { ...checkout.context, readAt: async () => Buffer.from(reviewed, 'latin1'), ...overrides };
  const assessed = await suggestionsAgent.run({ task: 'assess', findings, others: [] }, context);
  const fixed = await suggestionsAgent.run({ task: 'fix', findings }, context);
  if (assessed.kind !== 'answered' || fixed.kind !== 'answered') throw new Error('It gave no answer.');
  return {
    ...assessed.answer.findings[0],
    outcomes: fixed.answer.findings.map(({ outcome }) => outcome),
    file: readFileSync(join(checkout.worktree, 'sum.js'), 'latin1'),
  };
}

describe('applies a suggestion', () => {
  test.each([
    ['for one line', 'a\nb\nc\n', suggest(2, 2, 'B'), 'a\nB\nc\n'],
    ['for several lines', 'a\nb\nc\nd\n', suggest(2, 3, 'x\ny\nz'), 'a\nx\ny\nz\nd\n'],
    ['that deletes', 'a\nb\nc\n', suggest(2, 2, ''), 'a\nc\n'],
    ['that deletes one of two equal lines', 'a\nb\nb\n', suggest(2, 2, ''), 'a\nb\n'],
    ['that ends in a blank line', 'a\nb\n', suggest(1, 1, 'a\n'), 'a\n\nb\n'],
    ['to a CRLF file', 'a\r\nb\r\n', suggest(1, 1, 'x\ny'), 'x\r\ny\r\nb\r\n'],
    ['written with CRLF', 'a\nb\n', suggest(1, 1, 'x\r\ny'), 'x\ny\nb\n'],
    ['without adding a final newline', 'a\r\nb', suggest(2, 2, 'x\ny'), 'a\r\nx\r\ny'],
    ['among bytes that are not UTF-8', '\xE9\xFF\nb\n', suggest(2, 2, 'é'), '\xE9\xFF\n\xC3\xA9\n'],
    ['after a byte order mark', '\xEF\xBB\xBFa\n', suggest(1, 1, 'A'), '\xEF\xBB\xBFA\n'],
  ])('%s', async (_name, reviewed, finding, file) => {
    expect(await apply(reviewed, [finding])).toMatchObject({
      classification: 'valid_fix_required',
      outcomes: ['fixed'],
      file,
    });
  });

  test('to lines that have moved, and only once', async () => {
    const padding = fc
      .array(fc.constantFrom('x\n', '\n', '}\n'), { maxLength: 5 })
      .map((lines) => lines.join(''));
    const suggestion = fc.constantFrom('B', 'b\nmore', 'more\nb', 'one\ntwo');
    await fc.assert(
      fc.asyncProperty(padding, padding, suggestion, async (above, below, text) => {
        const findings = [suggest(2, 2, text)];
        const { file } = await apply('a\nb\nc\n', findings, `${above}a\nb\nc\n${below}`);
        expect(file).toBe(`${above}a\n${text}\nc\n${below}`);
        expect(await apply('a\nb\nc\n', findings, file)).toMatchObject({
          classification: 'valid_but_already_fixed',
          outcomes: ['failed'],
          file,
        });
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  test('next to a line that has changed', async () => {
    expect(await apply('a\nb\nc\n', [suggest(2, 2, 'B')], 'A\nb\nc\n')).toMatchObject({ file: 'A\nB\nc\n' });
  });
});

test('applies several suggestions to one file, but not one that overlaps an earlier', async () => {
  const findings = [
    suggest(1, 2, 'x'),
    suggest(4, 4, 'y\nz', 'f2'),
    suggest(2, 3, 'w', 'f3'),
    suggest(1, 2, 'x', 'f4'),
  ];
  expect(await apply('a\nb\nc\nd\n', findings)).toMatchObject({
    outcomes: ['fixed', 'fixed', 'failed', 'fixed'],
    file: 'x\nc\ny\nz\n',
  });
});

test('knows a deletion that has been made', async () => {
  expect(await apply('a\nb\nc\n', [suggest(2, 2, '')], 'a\nc\n')).toMatchObject({
    classification: 'valid_but_already_fixed',
  });
});

describe('leaves to a person', () => {
  const reviewed = 'a\nb\nc\n';
  const left = (reason: RegExp, file: string) => ({
    classification: 'needs_human_decision',
    reason: expect.stringMatching(reason),
    outcomes: ['failed'],
    file,
  });

  test.each([
    ['a finding without a suggestion', suggest(2, 2, null), reviewed, /no suggestion/],
    ['a finding with guidance', { ...suggest(2, 2, 'B'), guidance: 'Use C.' }, reviewed, /guidance/],
    ['a finding on no file', { ...suggest(2, 2, 'B'), path: null }, reviewed, /no lines/],
    ['lines beyond the file', suggest(3, 4, 'B'), reviewed, /not in the file/],
    ['a suggestion that changes nothing', suggest(2, 2, 'b'), reviewed, /the same/],
    ['a suggestion that lost characters', suggest(2, 2, 'caf\uFFFD'), reviewed, /decoding/],
    ['flagged lines that changed', suggest(2, 2, 'B'), 'a\nother\nc\n', /have changed/],
    ['flagged lines that were split', suggest(1, 2, 'B'), 'a\nnew\nb\nc\n', /have changed/],
    ['the suggested text in another place', suggest(2, 2, 'B'), 'B\na\nother\nc\n', /have changed/],
    ['lines to delete that were rewritten', suggest(2, 2, ''), 'a\nother\nc\n', /have changed/],
    ['added lines that may be there', suggest(2, 2, 'b\nmore'), 'A\nb\nmore\nC\n', /may have/],
  ])('%s', async (_name, finding, now, reason) => {
    expect(await apply(reviewed, [finding], now)).toMatchObject(left(reason, now));
  });

  test('a review of a commit that is gone', async () => {
    const result = await apply(reviewed, [suggest(2, 2, 'B')], reviewed, { readAt: async () => null });
    expect(result).toMatchObject(left(/no longer available/, reviewed));
  });

  const outside = join(checkout.togreenHome, 'outside.js');
  writeFiles(checkout.togreenHome, { 'outside.js': reviewed });
  symlinkSync(outside, join(checkout.worktree, 'link.js'));
  symlinkSync(checkout.togreenHome, join(checkout.worktree, 'linked'));

  test.each(['../outside.js', '/sum.js', 'link.js', 'linked/outside.js', '.git', '.GIT', 'gone.js', 'a\0b'])(
    'the path %j',
    async (path) => {
      expect(await apply(reviewed, [{ ...suggest(1, 1, 'B'), path }])).toMatchObject(
        left(/regular file/, reviewed),
      );
      expect(readFileSync(outside, 'utf8')).toBe(reviewed);
    },
  );
});

test('does not know other tasks', async () => {
  expect(await suggestionsAgent.run({ task: 'fix_ci', checks: [] }, checkout.context)).toEqual({
    kind: 'unsupported',
    costUsd: 0,
  });
});
