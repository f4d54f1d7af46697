import { expect, test } from '@jest/globals';
import { at, comment, HEAD, OLD } from '../support/facts.js';
import { details, fence, harness, isWarning } from './support.js';

const greptile = harness('greptile', 'greptile-apps', 'Greptile Review');
const { progress, hidden, run, review } = greptile;

const badge = (priority: number) => `<img alt="P${priority}" src="p.svg">`;
const text = (sha: string, content = '', subject = 'Fix') =>
  `<h3>Greptile Summary</h3>\n\n${content}\n\n<sub>Reviews (2) · Last reviewed commit: ["${subject}"](https://github.com/o/r/commit/${sha})</sub>`;
const summary = (sha: string, content = '') => greptile.comment(text(sha, content));
const description = (content = '') => ({
  body: `Mine.\n\n<!-- greptile_comment -->\n${text(HEAD, content)}`,
});
const done = (comments = 0, conclusion = 'success') =>
  run({ conclusion, output: { summary: `3 files reviewed, ${comments} comments added` } });
const outside = (content: string) => greptile.comment(`<!-- greptile_outside_diff -->\n\n${content}`);

test.each([
  ['a summary of the head, without a run', { comments: [summary(HEAD)] }, 'landed'],
  ['a summary of another commit', { comments: [summary(OLD)] }, 'not_started'],
  [
    'a commit subject that names the head',
    { comments: [greptile.comment(text(OLD, '', `/commit/${HEAD}`))] },
    'not_started',
  ],
  [
    'a summary that quotes a notice',
    { comments: [summary(HEAD, 'Shows "Your trial has ended."')] },
    'landed',
  ],
  ['the description alone', { pull: description() }, 'inconclusive'],
  ['the description and a run', { pull: description(), checkRuns: [done()] }, 'landed'],
  ['a run beside an older summary', { comments: [summary(OLD)], checkRuns: [done()] }, 'inconclusive'],
  [
    'a run whose summary may follow',
    { comments: [summary(OLD)], checkRuns: [done()], readAt: at(6) },
    'running',
  ],
  ['a green run without text', { checkRuns: [run()] }, 'inconclusive'],
  [
    'a run that fails on confidence',
    { comments: [summary(HEAD)], checkRuns: [run({ conclusion: 'failure' })] },
    'landed',
  ],
  ['a run that just fails', { checkRuns: [run({ conclusion: 'failure' })] }, 'failed'],
  [
    'an empty review with a thread',
    { reviews: [review('')], threads: [greptile.thread('Wrong.')] },
    'landed',
  ],
  ['an empty review without one', { reviews: [review('')] }, 'not_started'],
])('%s', (_, scene, state) => {
  expect(progress(scene).state).toBe(state);
});

test.each([
  ['No reviewable files', 'refused'],
  ['Too many files changed for review', 'size'],
  ['PR author is in the excluded authors list.', 'refused'],
  ['The label wip disables reviews.', 'refused'],
  ['Skipped: draft', 'skipped'],
  ['Your trial has ended.', 'quota'],
  ['Greptile encountered an error while reviewing this PR', 'error'],
])('%s', (notice, obstacle) => {
  const comments = [greptile.comment(`<!-- greptile-status -->\n${notice}`, 4)];
  expect(progress({ comments, checkRuns: [run()] })).toMatchObject({ obstacle });
});

test('an inline finding', () => {
  const suggestion = fence('suggestion', 'a');
  expect(greptile.inline(`<a href="#">${badge(0)}</a> **Title**\n\n${suggestion}`)).toEqual({
    body: `**Title**\n\n${suggestion}`,
    severity: 'high',
    suggestion: 'a',
  });
});

const ITEMS = `1. \`a.ts\`, line 1-2 ([link](https://x.test))\n\n   ${badge(2)} **One**\n\n   First.\n\n2. \`b.ts\`, line 42 ([link](https://x.test))\n\n   **Two**`;
const HEADING = '<h3>Comments Outside Diff (2)</h3>';

test.each([`${HEADING}\n\n${ITEMS}`, details(HEADING, ITEMS)])('findings in the summary (%#)', (section) => {
  const content = `<!-- greptile_failed_comments -->\n${section}`;
  const expected = [
    { path: 'a.ts', startLine: 1, line: 2, severity: 'medium', body: '**One**\n\nFirst.', standing: true },
    { path: 'b.ts', line: 42, body: '**Two**' },
  ];
  expect(hidden({ comments: [summary(HEAD, content)] })).toMatchObject(expected);
  expect(hidden({ pull: description(content) })).toMatchObject(expected);
});

test('a bullet outside the diff stands while it is listed, and keeps its commit', () => {
  const bullet = `- ${badge(1)}&nbsp;**Guard \`x\`** \`a.ts:6\` <a href="https://github.com/o/r/blob/${OLD}/a.ts#L6">▶</a>\n\n  Null.`;
  expect(hidden({ comments: [outside(bullet)] })).toMatchObject([
    { path: 'a.ts', line: 6, body: '**Guard `x`**\n\nNull.', commit: OLD, standing: true },
  ]);
});

test('prose raises no alarm', () => {
  const prose = `${details('<h3>Important Files Changed</h3>', 'A table.')}\n${details('Sequence Diagram', 'A to B.')}`;
  expect(
    hidden({ comments: [summary(HEAD, prose), outside('No findings outside the diff remain.')] }),
  ).toEqual([]);
});

test.each([
  { comments: [outside('| a.ts | wrong |')] },
  { comments: [summary(HEAD, '<!-- greptile_failed_comments -->\nSomething new.')] },
  { comments: [summary(HEAD, `<h2>Findings</h2>\n\n1. ${badge(1)} **No link**`)] },
  { comments: [summary(HEAD, details('Additional Comments (1)', 'It leaks.'))] },
  {
    comments: [
      summary(
        HEAD,
        `${[1, 2, 3].map((n) => `${n}. ${badge(1)} **No link**`).join('\n')}\n\n${HEADING}\n\n${ITEMS}`,
      ),
    ],
  },
  { checkRuns: [done(2)], threads: [greptile.thread('Wrong.')] },
])('drift is reported (%#)', (scene) => {
  expect(hidden(scene).filter(isWarning)).toHaveLength(1);
});

test('it reviews unasked once it has reviewed more often than it was asked', () => {
  const request = comment({ body: '@greptileai review\n\n<!-- marker -->' });
  const scenes = [{}, { comments: [summary(OLD)] }, { comments: [summary(OLD), request] }];
  expect(scenes.map(greptile.reviewsUnasked)).toEqual([false, true, false]);
});
