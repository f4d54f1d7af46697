import lint from '@commitlint/lint';
import load from '@commitlint/load';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { keyOf } from '../../../src/core/hash.js';
import { summariesIn } from '../../../src/core/pull/record/commit-body.js';
import { trailerIn } from '../../../src/core/pull/record/trailer.js';
import { signsOff } from '../../../src/core/pull/sign-off.js';
import { commitMessage, commitSubject, mergeSubject } from '../../../src/core/run/texts/commit.js';
import { hostileText, SEEDED } from '../hostile-text.js';
import { withFinding } from '../pull-request.js';

const { rules, parserPreset } = await load({ extends: ['@commitlint/config-conventional'] });
const TRAILER_IN_FIRST_RELEASE =
  /^Togreen: v1 key=(\w+) round=(\d+) fixed=([a-z0-9,-]*) partial=([a-z0-9,-]*) pull=(\d+)$/m;
const SIGN_OFF = 'Signed-off-by: Marta <marta@example.com>';

async function complaintsAbout(message: string) {
  const options = { parserOpts: parserPreset.parserOpts, defaultIgnores: false };
  const { errors, warnings } = await lint(message, rules, options);
  return [...errors, ...warnings].map(({ name }) => name);
}

const pull = withFinding();
pull.run('push');
const [entry] = Object.values(pull.ledger.entries);
const idsOf = (count: number) => Array.from({ length: count }, (_, index) => `f${keyOf(index)}`);

/** The message of a commit whose findings all have this text as their title, path and summary. */
function messageOf(text: string, count = 1, prefix = 'fix(stock)') {
  const ids = idsOf(count);
  const entries = Object.fromEntries(
    ids.map((id) => [id, { ...entry, finding: { ...entry.finding, id, title: text, path: text } }]),
  );
  const changes = ids.map((id, index) => ({ id, outcome: index < 7 ? 'fixed' : 'partial', summary: text }));
  const subject = commitSubject(
    prefix,
    ids.map(() => text),
    text,
  );
  const slice = { ...pull.ledger.slices[0], key: keyOf('slice'), changes, subject };
  return commitMessage({ ...pull.ledger, entries }, slice, 100, 123456);
}

it('is judged by the real rules', async () => {
  expect(await complaintsAbout(`fix: Count it.\n\n${'x'.repeat(101)}`)).toEqual([
    'body-max-line-length',
    'subject-case',
    'subject-full-stop',
  ]);
});

it.each([
  ['Count the last one.', 'count the last one'],
  ['URL is escaped now..', '`URL` is escaped now'],
  ['HttpClient retries', '`HttpClient` retries'],
  ['Éviter la division', 'éviter la division'],
  ["Don't round", "don't round"],
  ['Type sum(): Promise', 'type sum(), Promise'],
  ['https://example.com/issues/1 is done', '`https://example.com/issues/1` is done'],
  [' . ', 'address a review finding'],
])('the summary %j makes a subject that commitlint accepts', async (summary, subject) => {
  for (const prefix of ['fix', 'fix(stock)']) {
    expect(commitSubject(prefix, [summary], null)).toBe(`${prefix}: ${subject}`);
    expect(await complaintsAbout(messageOf(summary, 1, prefix))).toEqual([]);
  }
});

it('passes commitlint whatever the texts are, and however many findings there are', async () => {
  const text = fc.oneof(hostileText, fc.string({ unit: 'grapheme' }), fc.string({ size: 'large' }));
  const prefix = fc.constantFrom('fix', 'fix(ci)', 'refactor(a-very-long-folder-n)');
  await fc.assert(
    fc.asyncProperty(text, fc.constantFrom(1, 1, 5, 30), prefix, async (...given) => {
      expect(await complaintsAbout(`${messageOf(...given)}${SIGN_OFF}\n`)).toEqual([]);
    }),
    { ...SEEDED, numRuns: 200, endOnFailure: true },
  );
  expect(await complaintsAbout(mergeSubject(`release/${'Long'.repeat(40)}`))).toEqual([]);
});

it('keeps the file and the line of a long path', () => {
  expect(messageOf(`${'packages/'.repeat(30)}stock.ts`)).toMatch(/^- ….*\/stock\.ts:\d+: "/m);
});

it('announces no breaking change', async () => {
  const message = messageOf('BREAKING CHANGE: it counts');
  expect(message).not.toMatch(/^[\s*-]*BREAKING CHANGE/m);
  expect(await complaintsAbout(message)).toEqual([]);
});

it('records many findings in a way that release 0.1.0 can read the round', () => {
  const [ids, message] = [idsOf(12), messageOf('It counts.', 12)];
  const trailer = trailerIn(message);
  expect(trailer).toMatchObject({ fixed: ids.slice(0, 7), partial: ids.slice(7) });
  expect(Object.keys(summariesIn(message, trailer))).toEqual(ids);
  expect(TRAILER_IN_FIRST_RELEASE.exec(message).slice(1, 3)).toEqual([keyOf('slice'), '100']);
});

it.each([
  ['auto', true, `Sow\n\n${SIGN_OFF}`, true],
  ['auto', false, `Sow\n\n${SIGN_OFF}`, false],
  ['auto', true, `Explain what "${SIGN_OFF}" means`, false],
  ['auto', true, `${messageOf('It counts.')}${SIGN_OFF}`, false],
  [true, true, 'Sow', true],
  [false, true, `Sow\n\n${SIGN_OFF}`, false],
])('signoff: %s, the commit is ours: %s, case %#', (setting, isOurs, message, expected) => {
  expect(signsOff(setting, [{ sha: 'a', isOurs, message }])).toBe(expected);
});
