import { describe, expect, it } from '@jest/globals';
import { keyOf } from '../../../src/core/hash.js';
import { withMarker } from '../../../src/core/pull/record/marker.js';
import { commentKeysOf } from '../../../src/core/run/reason-keys.js';
import { checkRun, HEAD, workflowRun } from '../../support/facts.js';
import { green } from '../pull-request.js';

const OPENING = '**togreen needs a person.**';

function failingOnBase() {
  const failed = { conclusion: 'failure' };
  const pull = green({
    checkRuns: [checkRun({ ...failed, name: 'unit' })],
    workflowRuns: [workflowRun(failed)],
  });
  pull.results.diagnose = ({ checks }) =>
    Object.fromEntries(checks.map(({ key }) => [key, { kind: 'base_too' }]));
  return pull;
}

describe('a reason why a person is needed', () => {
  it('is posted once, even by a later run', () => {
    const pull = failingOnBase();
    pull.run();
    pull.restart().run();
    expect(pull.given('comment').filter(({ body }) => body.startsWith(OPENING))).toHaveLength(1);
  });

  it('counts as posted under the key that release 0.1.0 gave it', () => {
    const pull = failingOnBase();
    const sentence = 'unit fails on main too, so it is not fixed here.';
    pull.say(withMarker(`${OPENING} ${sentence}`, { kind: 'note', key: keyOf('ci', HEAD, sentence) }).body);
    expect(pull.run()).toMatchObject({ needs: [expect.stringContaining(sentence)] });
    expect(pull.posted(OPENING)).toHaveLength(1);
  });

  it('has a key that depends on the problem and not on its wording', () => {
    const keyFor = (check, cause) =>
      commentKeysOf({ kind: 'ci_blocked', head: HEAD, problems: [{ kind: 'log_unreadable', check, cause }] })
        .key;
    expect(keyFor('unit', 'It has expired.')).toBe(keyFor('unit', 'The log is gone.'));
    expect(keyFor('unit', 'It has expired.')).not.toBe(keyFor('lint', 'It has expired.'));
  });

  it('is not notified again if release 0.1.0 has notified it', () => {
    const pull = failingOnBase();
    const { needs } = pull.run();
    const stepAfterRead = (notified) => {
      pull.ledger.notified = notified;
      pull.send({ kind: 'woke' });
      return pull.send({ kind: 'done', result: pull.read() }).step;
    };
    expect(stepAfterRead(keyOf('needs_human', ...needs))).toMatchObject({ kind: 'wait' });
    expect(stepAfterRead(null)).toMatchObject({ action: 'notify' });
  });
});
