import { describe, expect, it } from '@jest/globals';
import { asCap, asDecision } from '../../../src/core/run/commands/payloads.js';
import { thread } from '../../support/facts.js';
import { FALSE, GREEN, green, VALID, withFinding } from '../pull-request.js';
import { needing } from '../steps.js';

function awaitingApproval(count = 1) {
  const threads = Array.from({ length: count }, (_, index) =>
    thread({ path: `src/${index}.ts` }, { id: `${index}` }),
  );
  const pull = Object.assign(green({ threads }), { tier: 'confirm' as const });
  pull.run();
  return pull;
}

describe('approval', () => {
  it('is awaited for days if need be', () => {
    const pull = awaitingApproval();
    expect(pull.after(7 * 24 * 60).run()).toMatchObject(needing('waits for approval'));
    expect(pull.actions()).not.toContain('push');
    expect(pull.decide({ verb: 'approve', findings: pull.ids() }).run('push')).toMatchObject({
      action: 'push',
    });
  });

  it('holds the rest of the round until wait.approval is over', () => {
    const pull = awaitingApproval(2);
    pull.decide({ verb: 'approve', findings: [pull.ids()[0]] });
    expect(pull.run('push')).toMatchObject(needing('waits for approval'));
    expect(pull.after(24 * 60).run('push')).toMatchObject({ given: { commits: [{}] } });
  });

  it('of a diff that has changed since is refused', () => {
    const pull = awaitingApproval();
    const [{ id, digest }] = pull.status().findings;
    pull.decide({ verb: 'retry', findings: [id] }).run();
    expect(() => pull.decide({ verb: 'approve', findings: [`${id}@${digest}`] })).toThrow(
      'has changed since',
    );
  });

  it('is applied whole or not at all', () => {
    const pull = awaitingApproval();
    const [id] = pull.ids();
    expect(() => pull.decide({ verb: 'approve', findings: [id, 'constructor'] })).toThrow(`Open are ${id}`);
    expect(pull.status().findings).toMatchObject([{ awaitingApproval: true }]);
  });

  it('of two diffs that collide has the second made anew on top of the first', () => {
    const pull = awaitingApproval(2);
    const [first, second] = pull.ledger.slices;
    pull.results.push = () => ({ kind: 'stale', key: second.key });
    const step = pull.decide({ verb: 'approve', findings: 'all' }).run('fix');
    expect(step).toMatchObject({ given: { onto: { slices: [{ key: first.key }] } } });
  });
});

describe('a person', () => {
  it('can reject a fix, with a reason that the thread gets', () => {
    const pull = awaitingApproval();
    expect(pull.decide({ verb: 'reject', findings: pull.ids(), reason: 'On purpose.' }).run()).toMatchObject(
      GREEN,
    );
    expect(pull.replies()).toEqual(['Declined: On purpose.']);
  });

  it('can say that it is done', () => {
    const pull = withFinding({}, VALID, 'human');
    pull.run();
    expect(pull.decide({ verb: 'done', findings: pull.ids() }).run()).toMatchObject(GREEN);
  });

  it('can have a declined finding fixed, with guidance and no second assessment', () => {
    const pull = withFinding({}, FALSE);
    pull.run();
    pull.decide({ verb: 'retry', findings: pull.ids(), guidance: 'Do it anyway.' }).run();
    expect(pull.given('fix')).toMatchObject([{ subjects: [{ guidance: 'Do it anyway.' }] }]);
    expect(pull.given('assess')).toHaveLength(1);
  });

  it('can re-tier a finding', () => {
    const pull = awaitingApproval();
    const step = pull.decide({ verb: 'retier', findings: pull.ids(), tier: 'auto' }).run('push');
    expect(step).toMatchObject({ action: 'push' });
  });

  it('overrules a fix that is being made', () => {
    const pull = withFinding();
    pull.loseAnswerOf('fix');
    expect(pull.decide({ verb: 'reject', findings: pull.ids() }).run()).toMatchObject(GREEN);
    expect(pull.actions()).not.toContain('push');
  });

  it('cannot reject what is settled', () => {
    const pull = withFinding({}, FALSE);
    pull.run();
    expect(() => pull.decide({ verb: 'reject', findings: pull.ids() })).toThrow('is settled already');
  });
});

describe('a payload', () => {
  it.each([null, 5, { maxRounds: '5' }, { maxRounds: 0 }, { maxRounds: 1.5 }, { maxRounds: 1001 }])(
    'of %j is no cap',
    (payload) => expect(() => asCap(payload)).toThrow('whole number from 1 to 1000'),
  );

  it.each([
    [null, 'Name at least one finding'],
    [{ verb: 'reject', findings: 'all' }, 'Name at least one finding'],
    [{ verb: 'merge', findings: ['f1'] }, 'A decision is one of'],
    [{ verb: 'retier', findings: ['f1'], tier: 'top' }, 'A tier is one of'],
  ])('of %j is no decision', (payload, message) => expect(() => asDecision(payload)).toThrow(message));
});
