import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { excerptLog } from '../../../src/core/pull/ci/log-excerpt.js';

const EXIT = '##[error]Process completed with exit code 1.';
const step = (command, output) => [
  `##[group]Run ${command}`,
  `\x1b[36;1m${command}\x1b[0m`,
  'shell: /usr/bin/bash -e {0}',
  'env:',
  '  REGION: north',
  '##[endgroup]',
  ...output,
];
const noise = (count) => Array.from({ length: count }, (_, index) => `✓ reports Error: case ${index}`);

function excerpt(lines, { maxChars = 4000, chunkSize = 65536 } = {}) {
  const bytes = Buffer.from(
    `\uFEFF${lines.map((line) => `2026-01-02T03:04:05.1234567Z ${line}`).join('\r\n')}`,
  );
  async function* chunks() {
    for (let start = 0; start < bytes.length; start += chunkSize)
      yield bytes.subarray(start, start + chunkSize);
  }
  return excerptLog(chunks(), { maxChars });
}

test.each([1, 7, 65536])('keeps only the failing step, from chunks of %i bytes', async (chunkSize) => {
  const log = [
    ...step('npm ci', ['added 3 packages']),
    ...step('npm test', ['10%\r100%', '\x1b[31m✕ größe\x1b[0m', EXIT]),
    'Post job cleanup.',
    '##[error]Could not save the cache',
  ];
  expect(await excerpt(log, { chunkSize })).toBe(`Run npm test\n100%\n✕ größe\n${EXIT}`);
});

test('finds an error far from both ends', async () => {
  const failure = ['just before', 'AssertionError: 3 is not 4', '  at stock.test.ts:9'];
  const text = await excerpt(
    step('npm test', [...noise(5000), ...failure, ...noise(5000), '1 failed', EXIT]),
  );
  expect(text).toMatch(/^Run npm test\n\[…\]\n/);
  expect(text).toContain(failure.join('\n'));
  expect(text.endsWith(`1 failed\n${EXIT}`)).toBe(true);
});

test('keeps the first and the last of many errors, and of many failed steps', async () => {
  const errors = Array.from({ length: 3000 }, (_, index) => `a.ts: error TS1: number ${index}.`);
  const text = await excerpt(['one', 'two', 'three'].flatMap((name) => step(name, [...errors, EXIT])));
  expect(text.match(/^Run .*/gm)).toEqual(['Run one', 'Run three']);
  expect(text).toMatch(/number 0\.[^]*number 2999\./);
});

test('falls back to the last step, and to the end of a log without steps', async () => {
  expect(await excerpt([...step('a', ['1']), ...step('b', ['2']), 'Post job cleanup.', '3'])).toBe(
    'Run b\n2',
  );
  expect(await excerpt(['1', '2'])).toBe('1\n2');
  expect(await excerpt([])).toBe('');
});

test('cuts an endless line and reads on', async () => {
  const text = await excerpt(step('build', ['x'.repeat(3_000_000), EXIT]));
  expect(text).toMatch(/^Run build\nx+…\n##\[error\]/);
});

test('shows no secret, even where a cut runs through it', async () => {
  const key = ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----`);
  const token = `${'.'.repeat(90)} ghp_${'Zz9'.repeat(12)}`;
  const log = step('deploy', [key[0], ...Array(300).fill('Zz9'.repeat(20)), key[1], token, EXIT]);
  expect(await excerpt(log, { maxChars: 600 })).not.toContain('Zz');
});

test('never exceeds its limit', async () => {
  const line = fc.oneof(fc.string(), fc.constantFrom(EXIT, 'Error: no', '##[group]Run a', ...noise(1)));
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { maxLength: 200, size: 'max' }),
      fc.nat(600),
      async (lines, maxChars) => {
        expect((await excerpt(lines, { maxChars })).length).toBeLessThanOrEqual(maxChars);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});
