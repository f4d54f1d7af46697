import { describe, expect, it } from '@jest/globals';
import { reconcile } from '../../../src/core/run/reconcile.js';
import { COPILOT, HEAD, person, thread } from '../../support/facts.js';
import { FALSE, GREEN, green, withFinding } from '../pull-request.js';
import { needing, waitingFor } from '../steps.js';

describe.each(['push', 'answer', 'requestReview', 'comment'] as const)(
  'when the answer to %s is lost',
  (action) => {
    it.each(['keeps', 'loses'])('a run that %s its ledger ends as an undisturbed one', (fate) => {
      const pull = withFinding();
      pull.loseAnswerOf(action);
      if (fate === 'loses') pull.restart();
      pull.run();
      expect(pull.land().run()).toMatchObject(GREEN);
      expect(pull.status()).toMatchObject({ round: 1, findings: [{ disposition: 'fixed' }] });
      expect(pull.given('push')).toHaveLength(1);
      expect(pull.replies()).toEqual([expect.stringMatching(/^Fixed in \w+: It counts the last one\.$/)]);
      expect(pull.posted('### togreen: ')).toHaveLength(1);
    });
  },
);

describe('a lost answer', () => {
  it('to a push still counts the round if a person rejects the fix before the next read', () => {
    const pull = withFinding();
    pull.loseAnswerOf('push');
    pull.decide({ verb: 'reject', findings: pull.ids() }).run();
    expect(pull.status().round).toBe(1);
  });

  it('to a report does not have the round reported twice, whatever has happened since', () => {
    const pull = withFinding({ minSeverity: 'low' });
    pull.loseAnswerOf('comment');
    pull.land('[nitpick] A space.').run();
    expect(pull.posted('### togreen: round 1/')).toHaveLength(1);
  });

  it('to the green status does not leave it standing once it is untrue', () => {
    const pull = green({ reviews: [] }, { status: true });
    pull.run();
    pull.land().loseAnswerOf('setStatus');
    pull.facts.reviewRequests = [COPILOT];
    pull.run();
    expect(pull.given('setStatus').map(({ state }) => state)).toEqual(['pending', 'success', 'pending']);
  });
});

describe('a new run', () => {
  it('writes nothing on a pull request that is done', () => {
    const pull = withFinding({ threads: 'never' }, FALSE);
    pull.run();
    pull.done.length = 0;
    expect(pull.restart().run()).toMatchObject(GREEN);
    expect(pull.actions()).toEqual([]);
  });

  it('counts a push that the pull request did not show yet at its first read', () => {
    const pull = withFinding();
    pull.loseAnswerOf('push');
    const { facts } = pull.restart();
    const { commits } = facts;
    facts.pull.head = HEAD;
    facts.commits = commits.slice(0, 1);
    expect(pull.run()).toMatchObject(waitingFor('GitHub to show'));
    facts.pull.head = commits[1].sha;
    facts.commits = commits;
    pull.run();
    expect(pull.status()).toMatchObject({ round: 1, findings: [{ disposition: 'fixed' }] });
  });

  it('counts a round whose commit is gone and whose report was never posted, and the next one too', () => {
    const pull = withFinding();
    pull.run('requestReview');
    pull.facts.commits.pop();
    pull.push();
    pull.restart().land('Another.').run();
    expect(pull.status().round).toBe(2);
  });

  it('finds a reverted fix under the push of the last run', () => {
    const pull = withFinding();
    pull.run();
    const sha = pull.facts.pull.head;
    pull.push('Revert');
    pull.results.audit = () => ({ undone: [{ sha, files: ['src/stock.ts'] }] });
    // Nothing is said of the revert while a review is in flight, and then the push comes first.
    pull.land('Another.').facts.reviewRequests = [COPILOT];
    pull.run();
    pull.after(1).facts.reviewRequests = [];
    pull.loseAnswerOf('push');
    pull.restart().run();
    expect(pull.land().run()).toMatchObject(needing('took back the fix'));
  });

  it("believes no marker that is pasted under someone else's name", () => {
    const pull = withFinding({}, FALSE);
    pull.run();
    const [, reply] = pull.facts.threads[0].comments;
    const forged = thread();
    forged.comments.push({ ...reply, author: person('passer-by') });
    expect(green({ threads: [forged] }).run('assess')).toMatchObject({ action: 'assess' });
  });

  it("believes no trailer in someone else's commit", () => {
    const pull = withFinding();
    pull.loseAnswerOf('push');
    pull.facts.commits[1].isOurs = false;
    pull.restart().next();
    expect(pull.status()).toMatchObject({ round: 0, findings: [{ disposition: null }] });
  });
});

it('changes nothing by reconciling with the same read twice', () => {
  const pull = withFinding();
  pull.run();
  pull.land('Another.').next();
  const before = JSON.stringify(pull.ledger);
  reconcile(pull.ledger, pull.snapshot(), pull.settings);
  expect(JSON.stringify(pull.ledger)).toBe(before);
});
