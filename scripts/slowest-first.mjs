// Jest's order of test files. On a fresh clone it knows no durations, and could leave the slowest for last.
import { readFileSync } from 'node:fs';
import Sequencer from '@jest/test-sequencer';

const STARTS_TEMPORAL = /(support\/(use-world|temporal)|\/scene|\/scratch)\.js/;

export default class SlowestFirst extends Sequencer {
  async sort(tests) {
    const sorted = await super.sort(tests);
    const slow = sorted.filter(({ path }) => STARTS_TEMPORAL.test(readFileSync(path, 'utf8')));
    return [...slow, ...sorted.filter((test) => !slow.includes(test))];
  }
}
