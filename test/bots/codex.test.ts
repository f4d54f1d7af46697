import { expect, test } from '@jest/globals';
import { at, comment, HEAD, OLD } from '../support/facts.js';
import { harness, isWarning } from './support.js';

const codex = harness('codex', 'chatgpt-codex-connector');
const { progress, react } = codex;

const CLEAN = "Codex Review: Didn't find any major issues. Bravo.";
const ERROR = 'Codex Review: Something went wrong. Try again later.';
const badge = (priority: number, title: string) =>
  `**<sub><sub>![P${priority} Badge](https://img.shields.io/badge/P${priority}-orange?style=flat)</sub></sub>  ${title}**`;
const report = (text: string, sha = HEAD) =>
  `\n### 💡 Codex Review\n\n${text}\n\n**Reviewed commit:** \`${sha.slice(0, 10)}\`\n\n<details> <summary>ℹ️ About Codex in GitHub</summary>\n\nHelp.\n</details>`;
const table = (status: string, sha = HEAD, extra = '', minute = 5) =>
  codex.comment(
    `<!-- codex-pull-request-review-summary -->\n\n| 🔒 **Security Review** | ✅ **Completed** | \`${HEAD.slice(0, 7)}\` | Manual |\n| 📝 **Code Review** | **${status}** | \`${sha.slice(0, 7)}\` | New commits |\n${extra}`,
    -30,
    minute,
  );
const state = (has_any_findings: boolean) =>
  `<!-- codex-review-state:v1 ${JSON.stringify({ code_review: { commit_sha: HEAD, status: 'completed', has_any_findings } })} -->`;
const request = (minute: number, reactions = [react('eyes', minute)]) =>
  comment({ body: '@codex review\n\n<!-- marker -->', createdAt: at(minute), reactions });

test.each([
  ['a review', { reviews: [codex.review(report(''))] }, 'landed'],
  ['a review that names another commit', { reviews: [codex.review(report('', OLD))] }, 'not_started'],
  ['a review in a new form', { reviews: [codex.review('Hello.')] }, 'inconclusive'],
  ['👀 on the request', { comments: [request(1)] }, 'running'],
  ['👀 from before the push', { reactions: [react('eyes', -5)] }, 'not_started'],
  ['👀 left behind', { comments: [request(1), codex.comment(CLEAN)] }, 'landed'],
  ['a request alone', { comments: [request(1, [])] }, 'not_started'],
  ['👍 after the push', { reactions: [react('+1', 5)] }, 'landed'],
  ['👍 before the push', { reactions: [react('+1', -5)] }, 'not_started'],
  [
    '👍 for a request from before the push',
    { comments: [request(-2)], reactions: [react('+1', 1)] },
    'not_started',
  ],
  [
    '👍 beside a verdict on another commit',
    { comments: [codex.comment(`${CLEAN}\n\n**Reviewed commit:** \`${OLD}\``)], reactions: [react('+1', 5)] },
    'not_started',
  ],
  [
    '👍 while the table is at another commit',
    { comments: [table('Completed', OLD)], reactions: [react('+1', 5)] },
    'not_started',
  ],
  ['Completed with 👍', { comments: [table('Completed')], reactions: [react('+1', 5)] }, 'landed'],
  ['Completed with an old 👍', { comments: [table('Completed')], reactions: [react('+1', -5)] }, 'landed'],
  [
    'just Completed with an old 👍',
    { comments: [table('Completed', HEAD, '', 59)], reactions: [react('+1', -5)] },
    'running',
  ],
  ['Completed alone', { comments: [table('Completed')] }, 'inconclusive'],
  ['Failed', { comments: [table('Failed')] }, 'unavailable'],
  ['a state without findings', { comments: [table('Running', OLD, state(false))] }, 'landed'],
  [
    'a state with findings that are missing',
    { comments: [table('Completed', HEAD, state(true))], reactions: [react('+1', 5)] },
    'inconclusive',
  ],
  [
    'a broken state',
    { comments: [table('Running', HEAD, '<!-- codex-review-state:v1 {"code -->')] },
    'running',
  ],
  ['an error before the push', { comments: [codex.comment(ERROR, -5)] }, 'not_started'],
  ['👀 after an error', { comments: [codex.comment(ERROR), request(6)] }, 'running'],
  ['an error after 👀', { comments: [request(1), codex.comment(ERROR)] }, 'unavailable'],
])('%s', (_, scene, expected) => {
  expect(progress(scene).state).toBe(expected);
});

test.each([
  ['Codex usage limits have been reached for code reviews.', 'quota'],
  ['To use Codex here, create an environment for this repo.', 'refused'],
  [ERROR, 'error'],
])('%s', (body, obstacle) => {
  expect(progress({ comments: [codex.comment(body)] })).toMatchObject({ obstacle });
});

test('an inline finding loses its badge and footer', () => {
  expect(codex.inline(`${badge(1, 'Guard it')}\n\nIt can be null.\n\nUseful? React with 👍 / 👎.`)).toEqual({
    body: '**Guard it**\n\nIt can be null.',
    severity: 'high',
    suggestion: null,
  });
});

test('findings in the body of a review or a comment', () => {
  const link = `https://github.com/fernworks/seedbank/blob/${HEAD}/src/%5Bid%5D.ts#L1-L2`;
  const body = report(`${link}\n${badge(2, 'One')}\n\nFirst.\n\n${badge(3, 'Two')}\n\nSecond.`);
  const expected = [
    {
      path: 'src/[id].ts',
      startLine: 1,
      line: 2,
      severity: 'medium',
      body: '**One**\n\nFirst.',
      standing: true,
    },
    { path: null, severity: 'low', body: '**Two**\n\nSecond.', commit: HEAD },
  ];
  expect(codex.hidden({ reviews: [codex.review(body)] })).toMatchObject(expected);
  expect(codex.hidden({ comments: [codex.comment(body)] })).toMatchObject(expected);
});

test('a review without any finding that can be read is reported', () => {
  const reviews = [codex.review(report('Here are some suggestions.'))];
  expect(codex.hidden({ reviews }).map(isWarning)).toEqual([true]);
  expect(codex.hidden({ reviews, threads: [codex.thread('Wrong.')] })).toEqual([]);
});

test('it reviews unasked once a push has triggered it', () => {
  expect([{}, { comments: [table('Completed', OLD)] }].map(codex.reviewsUnasked)).toEqual([false, true]);
});

test('findings in a comment that names no commit stand if it came after the push', () => {
  const body = `### 💡 Codex Review\n\n${badge(1, 'One')}\n\nFirst.`;
  const comments = [codex.comment(body, -5), codex.comment(body, 5)];
  expect(codex.hidden({ comments }).map(({ standing }) => standing)).toEqual([false, true]);
});
