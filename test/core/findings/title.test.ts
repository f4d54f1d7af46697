import { expect, test } from '@jest/globals';
import { titleOf } from '../../../src/core/pull/findings/title.js';

const TITLE = 'The cache never expires.';

test.each([
  ['a heading', `### ${TITLE}\n\nMore.`],
  ['bold text', `**${TITLE}**`],
  ['an HTML heading with an icon', `<h3><picture><img src="i.svg"></picture>\n\n${TITLE}</h3>`],
  ['a collapsed block', `<details>\n<summary>Research</summary>\n\nRan a search.\n</details>\n\n${TITLE}`],
  ['code', `\`\`\`js\nconst cache = {};\n\`\`\`\n${TITLE}`],
  ['a badge', `![high](https://example.com/high.svg) ${TITLE}`],
  ['labels in italics', `_Possible bug_ | _Major_\n\n${TITLE}`],
  ['an alert', `> [!WARNING]\n> ${TITLE}`],
  ['a bare address', `https://example.com/a.ts#L1\n${TITLE}`],
  ['a link', 'The [cache](https://example.com/cache) never expires.'],
  ['an escaped number', `1\\. ${TITLE}`],
  ['a hidden comment', `<!-- id: 7 -->${TITLE}`],
])('a title is the prose in or after %s', (_, body) => {
  expect(titleOf(body)).toBe(TITLE);
});

test.each([
  'Return List<T> here.',
  'Close the `<details>` tag.',
  'Use `a ** b` and `[a](b)`.',
  'Check rows[i](x).',
])('a title keeps what only looks like markup: %s', (body) => {
  expect(titleOf(body)).toBe(body);
});

test('code is the title of a body without prose', () => {
  expect(titleOf('```suggestion\nreturn null;\n```')).toBe('return null;');
});
