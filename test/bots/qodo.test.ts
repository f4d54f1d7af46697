import { expect, test } from '@jest/globals';
import { facts, HEAD, OLD } from '../support/facts.js';
import { details, fence, harness, isWarning } from './support.js';

const { adapter, progress, comment, hidden, inline, thread } = harness('qodo', 'qodo-code-review');

const HEADING = '<h3>Code Review by Qodo</h3>\n\n';
const BUSY = `${HEADING}<h3>Looking for bugs?</h3>`;
const link = (sha: string) => `https://github.com/fernworks/seedbank/commit/${sha}`;
const badge = (alt: string) => `<img src="badge.svg" alt="${alt}">\n\n`;
const summary = (bugs: number, text = '', sha = HEAD) =>
  `${HEADING}<code>🐞 Bugs (${bugs})</code>\n\n${text}\n\n<!-- ${link(sha)} -->`;
const entry = (title: string, place = '<code>[src/stock.ts[R12-14]](https://x.test)</code>') =>
  details(
    `  1.  ${title} <code>🐞 Bug</code>`,
    `${details('Description', '<pre>It is lost.</pre>')}\n${details('Code', place)}`,
  );
const said = (...bodies: string[]) => ({ comments: bodies.map((body, index) => comment(body, 5 + index)) });
const guide = (text: string) => `## PR Reviewer Guide 🔍\n\n${text}`;

test.each([
  ['a summary of the head', said(summary(0)), { state: 'landed' }],
  ['a summary of an older commit', said(summary(0, '', OLD)), { state: 'not_started' }],
  [
    'a summary that only links to the head',
    said(summary(0, `<a href="${link(HEAD)}">fix</a>`, OLD)),
    { state: 'not_started' },
  ],
  ['a summary without a commit', said(`${HEADING}<code>🐞 Bugs (0)</code>`), { state: 'inconclusive' }],
  ['a summary in a new form', said(`${HEADING}Some thoughts.`), { state: 'inconclusive' }],
  [
    'a fresh summary whose threads may follow',
    { comments: [comment(summary(1, entry('Leak')), 59)] },
    { state: 'running' },
  ],
  ['a placeholder after a summary', said(summary(0), BUSY), { state: 'running' }],
  ['a placeholder that was left behind', said(BUSY, summary(0)), { state: 'landed' }],
  ['an error', said(`${HEADING}Sorry, something went wrong.`), { obstacle: 'error' }],
  ['a pause', said('Qodo reviews are paused for this user.'), { obstacle: 'refused' }],
  [
    "Qodo Merge's guide to the head",
    said(guide(`(Review updated until commit ${link(HEAD)})`)),
    { state: 'landed' },
  ],
  ["Qodo Merge's first guide, which names no commit", said(guide('')), { state: 'not_started' }],
])('%s', (_, scene, expected) => {
  expect(progress(scene)).toMatchObject(expected);
});

test.each([
  ['Action required', 'high'],
  ['Remediation recommended', 'medium'],
  ['Informational', 'low'],
])('a thread with the badge %s', (alt, severity) => {
  const title = '2\\. Lost max\\_count <code>🐞 Bug</code> <code>✓ Correctness</code>';
  const text = '<pre>\n<b><i>hold</i></b> drops &quot;&lt;img&gt;&quot;.\n</pre>';
  const prompt = details('<strong>Agent Prompt</strong>', fence('', 'Keep it.'));
  expect(inline(`${badge(alt)}${title}\n\n${text}\n\n${prompt}`)).toEqual({
    body: 'Lost max_count\n\nhold drops "<img>".',
    severity,
    suggestion: null,
  });
});

test('a numbered line further down is no title', () => {
  const body = `Do this:\n\n1. Close it.\n\n${fence('suggestion', '1. a')}`;
  expect(inline(`**Suggestion:** ${body}`)).toMatchObject({ body, suggestion: '1. a' });
});

test.each([
  ['<code>[src/stock.ts[R12-14]](https://x.test)</code>', { path: 'src/stock.ts', startLine: 12, line: 14 }],
  [
    '<code>[app/[id]/page.ts[7]](https://x.test)</code>',
    { path: 'app/[id]/page.ts', startLine: null, line: 7 },
  ],
  ['<code>↗ src/stock.ts[R3]</code>', { path: 'src/stock.ts', line: 3 }],
  ['', { path: null, line: null }],
])('a finding in the summary at "%s"', (place, expected) => {
  const folded = details('View more (1)', badge('Action required') + entry('Leak', place));
  expect(hidden(said(summary(1, folded)))).toMatchObject([
    { ...expected, severity: 'high', standing: true, body: expect.stringMatching(/^Leak\n\nIt is lost\./) },
  ]);
});

test('a finding that has a thread is not counted twice, unless it is about another file', () => {
  const threads = [thread('1\\. Lost max\\_count <code>🐞 Bug</code>')];
  const found = (place?: string) => hidden({ ...said(summary(1, entry('Lost MAX_COUNT', place))), threads });
  expect(found()).toEqual([]);
  expect(found('')).toEqual([]);
  expect(found('<code>↗ src/other.ts[R3]</code>')).toHaveLength(1);
});

test.each([
  ['a struck finding', summary(0, entry('<s>Leak</s>')), []],
  ['earlier results', summary(0, `<!-- FOLDED_SECTION_START -->\n${entry('Leak')}`), []],
  ['a count that is too high', summary(2, entry('Leak')), [false, true]],
  ['omitted findings', summary(0, '_2 lower-priority findings omitted_'), [true]],
  ['an unknown section', summary(0, details('More', 'It leaks.')), [true]],
  ['a summary in a new form', `${HEADING}It leaks.`, [true]],
  [
    'a guide with findings',
    guide('<table><strong>Recommended focus areas for review</strong></table>'),
    [true],
  ],
  ['a guide without findings', guide('<table><strong>No security concerns identified</strong></table>'), []],
  ['suggestions', '## PR Code Suggestions ✨\n\n<table>Close it.</table>', [true]],
  [
    'earlier suggestions',
    '## PR Code Suggestions ✨\n\nNone.\n\n#### Previous suggestions\n<table></table>',
    [],
  ],
])('what is reported of %s', (_, body, warnings) => {
  expect(hidden(said(body)).map(isWarning)).toEqual(warnings);
});

test('findings that it left out of its summary go to a person', () => {
  expect(hidden(said(summary(0, '_2 lower-priority findings omitted_')))).toMatchObject([
    { declared: 2, askPerson: 'off_github' },
  ]);
});

test('Qodo Merge is asked with its own command', () => {
  expect(adapter.request(facts(said(guide(''))))).toEqual({ via: 'comment', body: '/review' });
});
