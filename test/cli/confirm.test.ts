import { PassThrough, Writable } from 'node:stream';
import { expect, test } from '@jest/globals';
import { confirm } from '../../src/cli/confirm.js';

const CTRL_D = null;
const finding = { id: 'f1', digest: 'd1', kind: 'review', path: 'a.txt', line: 1, title: 'Typo' };

/** Types one line at each question, and returns what togreen was told. */
async function typing(lines, waiting: object = finding) {
  const told = [];
  const togreen = { diff: async () => '+OK\n' };
  for (const verb of ['approve', 'reject', 'retry'])
    togreen[verb] = async (_pull, ...rest) => told.push([verb, ...rest]);
  const input = new PassThrough();
  const type = (line) => (line === CTRL_D ? input.end() : input.write(`${line}\n`));
  const output = new Writable({
    write(chunk, _encoding, done) {
      if (String(chunk).endsWith(': ')) setImmediate(type, lines.shift());
      done();
    },
  });
  await confirm(togreen, {}, 'a/b#1', waiting, { input, output, onInterrupt: () => undefined });
  return told;
}

test.each([
  ['a letter approves that very diff', [' Y'], [['approve', ['f1@d1']]]],
  ['a word that only starts like yes is no consent', ['you broke it', '', 'skip'], []],
  ['no takes a reason', ['no', 'Meant so.'], [['reject', ['f1'], { reason: 'Meant so.' }]]],
  ['redo takes guidance', ['r', 'Gently.'], [['retry', 'f1', { guidance: 'Gently.' }]]],
  ['Ctrl-D skips', [CTRL_D], []],
  ['Ctrl-D in place of the reason declines nothing', ['n', CTRL_D], []],
  ['Ctrl-D in place of the guidance redoes nothing', ['r', CTRL_D], []],
])('%s', async (_rule, lines, told) => {
  expect(await typing([...lines])).toEqual(told);
});

test.each([
  ['yes sends those very words', ['y'], [['approve', ['f1@r1']]]],
  ["no sends the operator's words", ['n', 'Meant so.'], [['reject', ['f1'], { reason: 'Meant so.' }]]],
  ['no without any words sends nothing', ['n', ' '], []],
  ['redo has it fixed', ['r', ''], [['retry', 'f1', { guidance: '' }]]],
])('a reply: %s', async (_rule, lines, told) => {
  const reply = { text: 'Declined: It is taste.', digest: 'r1' };
  expect(await typing([...lines], { ...finding, digest: null, author: 'ines', url: '', reply })).toEqual(
    told,
  );
});
