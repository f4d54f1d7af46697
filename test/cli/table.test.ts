import { expect, test } from '@jest/globals';
import { table } from '../../src/cli/view/text.js';

const rows = [
  ['f1', 'A long title'],
  ['f234', 'Short'],
];

test.each([
  [Infinity, 'f1    A long title\nf234  Short'],
  [12, 'f1    A lon…\nf234  Short'],
  [5, 'f1\nf234'],
])('the last column gives way to a terminal of %d columns', (columns, text) => {
  expect(table(null, rows, columns)).toBe(text);
});
