import { expect, test } from '@jest/globals';
import { commandIn } from '../../src/core/pull/comment-commands.js';

test.each([
  ['/togreen pause', ['pause']],
  ['Thanks.\r\n\r\n/Togreen  cap 5\r\n', ['cap', '5']],
  ['> earlier words\n\n/togreen reject f1 not so', ['reject', 'f1', 'not', 'so']],
  ['```\ncode\n```\n/togreen resume\n/togreen cancel', ['resume']],
  ['/togreen', []],
])('%j is a command', (body, words) => {
  expect(commandIn(body)).toEqual(words);
});

test.each([
  '> /togreen cancel',
  '> They said:\n/togreen cancel',
  '    /togreen cancel',
  '~~~\n/togreen cancel\n~~~',
  '````\n```\n/togreen cancel\n```\n````',
  '```\n/togreen cancel',
  '<!--\n/togreen cancel\n-->',
  '<blockquote>\n\n/togreen cancel\n</blockquote>',
  'Try /togreen cancel',
  '/togreenery cancel',
])('%j is none', (body) => {
  expect(commandIn(body)).toBeNull();
});
