import { expect, test } from '@jest/globals';
import { at, comment, OLD } from '../support/facts.js';
import { harness, isWarning } from './support.js';

const bugbot = harness('bugbot', 'cursor', 'Cursor Bugbot');
const { progress, review, react } = bugbot;

const run = (conclusion: string, summary: string, title = '') =>
  bugbot.run({ conclusion, output: { title, summary } });
const FOUND = run('neutral', 'Bugbot completed review and found 1 potential issue');
const CLEAN = '<!-- BUGBOT_REVIEW -->\n✅ Bugbot reviewed your changes and found no new issues!';
const LIMIT = bugbot.comment("<h3>Bugbot couldn't run - usage limit reached</h3>", 2);

test.each([
  ['a clean review', { reviews: [review(CLEAN)] }, { state: 'landed' }],
  [
    'a review whose footer names another commit',
    { reviews: [review(`${CLEAN} for commit ${OLD}`)] },
    { state: 'not_started' },
  ],
  ['a stale review', { reviews: [review('<!-- BUGBOT_REVIEW_STALE -->')] }, { state: 'not_started' }],
  ["an agent's review", { reviews: [review('I found no issues.')] }, { state: 'not_started' }],
  [
    'findings that have not arrived',
    { checkRuns: [FOUND], readAt: at(6) },
    { state: 'running', until: at(7) },
  ],
  [
    'an unchanged commit',
    {
      checkRuns: [run('neutral', 'Bugbot skipped this commit because no file changed since the last review')],
    },
    { state: 'landed' },
  ],
  ['a neutral run with new words', { checkRuns: [run('neutral', 'Paused')] }, { state: 'inconclusive' }],
  ['a run titled Error', { checkRuns: [run('neutral', '', 'Error')] }, { obstacle: 'error' }],
  [
    'a run that could not start',
    { checkRuns: [run('neutral', 'Bugbot failed to run')] },
    { obstacle: 'error' },
  ],
  [
    'a usage limit beside a failed run',
    { comments: [LIMIT], checkRuns: [run('neutral', '', 'Error')] },
    { obstacle: 'quota' },
  ],
  [
    'a usage limit beside a bare green run',
    { comments: [LIMIT], checkRuns: [run('success', '')] },
    { obstacle: 'quota' },
  ],
  [
    'a size limit',
    { comments: [bugbot.comment('<!-- BUGBOT_TOO_LARGE_TO_REVIEW -->')] },
    { obstacle: 'size' },
  ],
  [
    '👀 on a request',
    { comments: [comment({ body: 'bugbot run\n\n<!-- marker -->', reactions: [react('eyes', 5)] })] },
    { state: 'running' },
  ],
  [
    '👀 on a task for an agent',
    { comments: [comment({ body: '@cursor fix it', reactions: [react('eyes', 5)] })] },
    { state: 'not_started' },
  ],
])('%s', (_, scene, expected) => {
  expect(progress(scene)).toMatchObject(expected);
});

test('a finding keeps its title, text and further places', () => {
  const body =
    '### Leak\n\n**Low Severity**\n\n<!-- DESCRIPTION START -->\nIt leaks.\n<!-- DESCRIPTION END -->\n\n<!-- BUGBOT_BUG_ID: 1 -->\n<!-- LOCATIONS START\na.ts#L1-L2\nb.ts#L3-L4\nLOCATIONS END -->';
  expect(bugbot.inline(body)).toEqual({
    body: '### Leak\n\nIt leaks.\n\nLocations: a.ts#L1-L2, b.ts#L3-L4',
    severity: 'low',
    suggestion: null,
  });
});

test('a thread without a marker is a finding too', () => {
  expect(bugbot.inline('It leaks.')).toMatchObject({ body: 'It leaks.' });
});

test('a count without its threads is reported once', () => {
  const reviews = [review('<!-- BUGBOT_REVIEW -->\nCursor Bugbot found 1 potential issue.')];
  expect(bugbot.hidden({ checkRuns: [FOUND] }).map(isWarning)).toEqual([true]);
  expect(bugbot.hidden({ checkRuns: [FOUND], reviews }).map(isWarning)).toEqual([true]);
  expect(
    bugbot.hidden({ checkRuns: [FOUND], threads: [bugbot.thread('BUGBOT_BUG_ID', { commit: OLD })] }),
  ).toEqual([]);
});

test('it reviews unasked, except drafts', () => {
  expect([{}, { pull: { isDraft: true } }].map(bugbot.reviewsUnasked)).toEqual([true, false]);
});
