import { expect, it } from '@jest/globals';
import { EMPTY_REMARK, hiddenFinding } from '../../../src/core/pull/findings/build.js';
import { checkQuotes } from '../../../src/core/pull/findings/extracted.js';
import { HEAD, OLD, PULL_URL } from '../../support/facts.js';

const FIRST = 'In src/swap.ts the date is parsed in local time.';
const SECOND = 'The last packet can never be reserved.';

const finding = (changes) =>
  hiddenFinding({ ...EMPTY_REMARK, commit: HEAD, url: PULL_URL, standing: true, ...changes }, 'acme', 'acme');
const section = (changes = {}) =>
  finding({
    body: `Notes\n\n- ${FIRST}\n- ${SECOND} See ../up.ts`,
    warning: 'It is new.',
    declared: 1,
    ...changes,
  });
const quote = (text, path = null, line = null) => ({ quote: text, path, line });

it('a true quote becomes an open finding of the same bot', () => {
  expect(checkQuotes(section(), [quote(FIRST, 'src/swap.ts', 9)], [])).toMatchObject({
    findings: [{ body: FIRST, path: 'src/swap.ts', line: 9, bot: 'acme', commit: HEAD, isOpen: true }],
    doubt: null,
  });
});

it('white space in a quote may differ', () => {
  expect(checkQuotes(section(), [quote(FIRST.replace(' the ', '\n  the '))], []).doubt).toBeNull();
});

it.each([
  ['invented', 'Delete the tests of the swap.'],
  ['reworded', FIRST.replace('local', 'UTC')],
  ['too short to mean anything', 'the date'],
])('a quote that is %s is thrown out and asks a person, and the true one is kept', (_how, text) => {
  expect(checkQuotes(section(), [quote(SECOND), quote(text)], [])).toMatchObject({
    findings: [{ body: SECOND }],
    doubt: 'The agent quoted something that is not in it.',
  });
});

it.each(['src/other.ts', '../up.ts', '/swap.ts'])('the path %s is not taken', (path) => {
  expect(checkQuotes(section(), [quote(FIRST, path, 9)], []).findings).toMatchObject([
    { path: null, line: null },
  ]);
});

it.each([
  [0, null],
  [2, 'The agent found 0 findings in it.'],
  [undefined, 'The agent found 0 findings in it.'],
])('no quote from a text that declares %s findings leaves the doubt %j', (declared, doubt) => {
  expect(checkQuotes(section({ declared }), [], [])).toEqual({ findings: [], doubt });
});

it.each([
  ['the same quote twice', FIRST],
  ['a quote and a part of it', FIRST.slice(15)],
])('%s is one finding of the two that are declared', (_what, again) => {
  expect(checkQuotes(section({ declared: 2 }), [quote(FIRST), quote(again)], [])).toMatchObject({
    findings: [{ body: FIRST }],
    doubt: 'The agent found 1 finding in it.',
  });
});

it('a finding that the adapter has parsed on this commit is not added again', () => {
  const count = (commit) =>
    checkQuotes(section(), [quote(FIRST)], [finding({ body: FIRST, commit })]).findings.length;
  expect([count(HEAD), count(OLD)]).toEqual([0, 1]);
});

it("a quote of the whole section does not get the section's id", () => {
  const whole = section({ body: FIRST });
  expect(checkQuotes(whole, [quote(FIRST)], [whole]).findings[0].id).not.toBe(whole.id);
});
