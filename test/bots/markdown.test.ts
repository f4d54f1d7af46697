import { expect, test } from '@jest/globals';
import { suggestionIn, unquote } from '../../src/bots/parsing/markdown.js';
import { remarkOf } from '../../src/bots/parsing/remarks.js';
import { details, fence } from './support.js';

test.each([
  ['several lines', fence('suggestion', '  a\n\n  b'), '  a\n\n  b'],
  ['a deletion', '```suggestion\n```', ''],
  ['a final blank line', fence('suggestion', 'a\n'), 'a\n'],
  ['a fence inside a longer one', '````suggestion\n```js\na\n```\n````', '```js\na\n```'],
  ['an indented block', '  ```suggestion\n    a\n  ```', '  a'],
  ['tildes', '~~~suggestion\na\n~~~', 'a'],
  ['two blocks', `${fence('suggestion', 'a')}\n${fence('suggestion', 'b')}`, null],
  ['a block that is cut off', '```suggestion\na', null],
  ['a quoted block', '> ```suggestion\n> a\n> ```', null],
  ['an example inside another fence', `~~~\n${fence('suggestion', 'a')}\n~~~`, null],
  ['a diff', fence('diff', '-a\n+b'), null],
])('the suggestion in %s', (_, text, expected) => {
  expect(suggestionIn(text)).toBe(expected);
});

test('unquoting keeps the quote marks of code', () => {
  expect(unquote('> > Text\n>\n> ```sh\n> > out\n>\n> ```')).toBe('Text\n\n```sh\n> out\n\n```');
});

test('a remark loses markup and prompts, but not from its code', () => {
  const code = fence('suggestion', '<!-- a -->\n\n\n<img src="a">');
  const markup = `<!-- id -->\r\nUse \`<br>\`.<br>\n\n\n\n${code}\n\n${details('🤖 Prompt for AI Agents', 'Do it.')}`;
  expect(remarkOf(markup, null)).toEqual({
    body: `Use \`<br>\`.\n\n${code}`,
    severity: null,
    suggestion: '<!-- a -->\n\n\n<img src="a">',
  });
});
