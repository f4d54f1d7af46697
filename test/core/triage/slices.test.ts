import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { planSlices } from '../../../src/core/triage/slices.js';

const finding = (id, rest = {}) => ({
  id,
  path: 'src/auth/login.ts',
  tier: 'auto',
  title: 'It fails',
  ...rest,
});

test('slices by file and intent, with confirmations alone and last', () => {
  expect(
    planSlices([
      finding('confirm', { tier: 'confirm' }),
      finding('bug', { nature: 'bug', title: 'A typo breaks the query' }),
      finding('typo', { title: 'Typo in a name' }),
      finding('human', { tier: 'human' }),
      finding('readme', { path: 'README.md' }),
      finding('leak', { nature: 'security' }),
      finding('unused', { title: 'Unused import' }),
    ]),
  ).toEqual([
    { ids: ['bug', 'leak'], type: 'fix', scope: 'auth' },
    { ids: ['typo', 'unused'], type: 'chore', scope: 'auth' },
    { ids: ['readme'], type: 'docs', scope: 'readme' },
    { ids: ['confirm'], type: 'fix', scope: 'auth' },
  ]);
});

test.each([
  ['src/stock.ts', 'fix', 'stock'],
  ['test/stock.test.ts', 'test', 'stock'],
  ['packages/api/src/a.ts', 'fix', 'api'],
  ['src/main/java/com/acme/billing/A.java', 'fix', 'billing'],
  ['.github/workflows/a.yml', 'chore', 'ci'],
  ['src/My Dir (old)/a.ts', 'fix', 'my-dir-old'],
  ['src/日本語.ts', 'fix', null],
  [null, 'fix', null],
])('%s is committed as %s(%s)', (path, type, scope) => {
  expect(planSlices([finding('a', { path })])).toEqual([{ ids: ['a'], type, scope }]);
});

test('each fixable finding is in one slice of at most ten, under a safe scope', () => {
  const one = fc.record({
    path: fc.oneof({ arbitrary: fc.constant('a.ts'), weight: 4 }, fc.string({ unit: 'binary' })),
    tier: fc.constantFrom('auto', 'auto', 'confirm', 'human'),
  });
  fc.assert(
    fc.property(fc.array(one, { maxLength: 60, size: 'max' }), (list) => {
      const findings = list.map((rest, index) => finding(`${index}`, rest));
      const slices = planSlices(findings);
      const fixable = findings.filter(({ tier }) => tier !== 'human').map(({ id }) => id);
      expect(slices.flatMap(({ ids }) => ids).sort()).toEqual(fixable.sort());
      expect(
        slices.filter(({ ids, scope }) => ids.length > 10 || !/^[a-z0-9-]{1,20}$/.test(scope ?? 'a')),
      ).toEqual([]);
    }),
    { seed: 1 },
  );
});
