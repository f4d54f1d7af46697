import { stripVTControlCharacters } from 'node:util';
import { expect, test } from '@jest/globals';
import { groupView } from '../../src/cli/view/group.js';
import { groupDashboard } from '../../src/core/queues/dashboard.js';
import { listed, queueOf } from './groups.js';

const title = 'Round discounts to whole cents before tax is added, 在庫の表示を修正する';

/** Most have landed, and the last ones need a person. */
function longQueue(size, stuck) {
  const numbers = Array.from({ length: size }, (_, index) => index + 1);
  const queue = queueOf(...numbers.map((number) => listed(number, { title: title.slice(number % 50) })));
  const held = { state: 'needs_human', summary: 'waiting for a person', needs: ['Look at it. '.repeat(9)] };
  const merged = { state: 'merged', summary: 'merged 1a2b3c4 into a branch with a very long name' };
  for (const number of numbers) queue.report(number, number > size - stuck ? held : merged);
  return queue.status();
}

const linesOf = (view) => stripVTControlCharacters(view).split('\n');
const widthOf = (line) => line.replace(/\p{sc=Han}|\p{sc=Hiragana}/gu, '  ').length;

test.each([0, 2, 40])('the live table fits a small terminal, with %i that need a person', (stuck) => {
  const lines = linesOf(groupView(longQueue(80, stuck), { columns: 80, rows: 24 }));
  const rows = lines.filter((line) => line.startsWith('#'));

  expect(Math.max(...rows.map(widthOf))).toBeLessThanOrEqual(80);
  expect(lines.reduce((sum, line) => sum + (Math.ceil(widthOf(line) / 80) || 1), 0)).toBeLessThan(24);
  expect(rows.filter((row) => row.includes('needs_human'))).toHaveLength(Math.min(stuck, rows.length));
  expect(lines).toContain(`and ${80 - rows.length} more`);
});

test('the last table leaves nothing out', () => {
  const lines = linesOf(groupView(longQueue(80, 40), { columns: Infinity, rows: Infinity }));
  expect(['#', '!'].map((sign) => lines.filter((line) => line.startsWith(sign)).length)).toEqual([80, 40]);
});

test('the Temporal UI names the queue, and shows what is open before what is done', () => {
  const details = groupDashboard('the queue bots of acme/shop', longQueue(80, 1));
  expect(details).toContain('### 80 pull requests: 1 for a person and 79 merged');
  expect(details).toContain('the queue bots of acme/shop');
  expect(details).toContain('| [#80]');
  expect(details).not.toContain('| [#79]');
});
