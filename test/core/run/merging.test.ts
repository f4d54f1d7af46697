import { describe, expect, it } from '@jest/globals';
import { resume } from '../../../src/core/run/decisions.js';
import { at, COPILOT, HEAD, person, review, thread } from '../../support/facts.js';
import { FALSE, GREEN, green } from '../pull-request.js';
import { needing, waitingFor } from '../steps.js';

const merging = (changes: Parameters<typeof green>[0] = {}) => green(changes, { merge: 'squash' });

describe('merging', () => {
  it('is off by default', () => {
    const pull = green();
    expect(pull.run()).toMatchObject(GREEN);
    expect(pull.posted()[0]).toContain('Merging is off');
  });

  it('names the verified commit, and deletes the branch afterwards', () => {
    const pull = merging();
    expect(pull.run()).toMatchObject({ kind: 'finish', state: 'merged' });
    expect(pull.done.slice(1)).toMatchObject([
      { action: 'merge', given: { sha: HEAD, method: 'squash' } },
      { action: 'deleteBranch', given: { branch: 'reservations', base: 'main', tip: HEAD } },
    ]);
  });

  it('is known as its own after a lost answer', () => {
    const pull = merging();
    pull.loseAnswerOf('merge');
    expect(pull.run()).toMatchObject({ summary: 'merged a1b2c3d into main' });
  });

  it.each([
    ['squash', ['deleteBranch']],
    ['off', []],
  ])('is followed up by a new run with merge: %s', (merge, actions) => {
    const pull = merging();
    pull.loseAnswerOf('merge');
    pull.settings.merge = merge;
    pull.done.length = 0;
    expect(pull.restart().run()).toMatchObject({ state: 'merged' });
    expect(pull.actions()).toEqual(actions);
  });

  it('by someone else leaves the branch alone', () => {
    expect(merging({ pull: { state: 'merged' } }).next()).toMatchObject({ kind: 'finish', state: 'merged' });
  });

  it.each<[string, Parameters<typeof green>[0]]>([
    ['It is a draft', { pull: { isDraft: true } }],
    ['comes from a fork', { pull: { isFork: true } }],
    ['label Needs-Human', { pull: { labels: ['Needs-Human'] } }],
    ['label needs-rework', { pull: { labels: ['needs-rework'] } }],
    ['still requested from ines-oak', { reviewRequests: [person('ines-oak')] }],
    [
      '1 approval by people (it has 0)',
      { rules: { approvals: 1 }, reviews: [review({ state: 'APPROVED' })] },
    ],
    ['asked for changes', { pull: { reviewDecision: 'changes_requested' } }],
    ['taken out of the merge queue', { pull: { dequeued: { at: at(30), reason: 'CI failed' } } }],
  ])('waits for a person, and says "%s"', (need, changes) => {
    expect(merging(changes).run()).toMatchObject(needing(need));
  });

  it('gives a block with no visible cause a moment to pass, then names the rules that are left', () => {
    const pull = merging({ pull: { mergeState: 'blocked' }, rules: { others: ['required_deployments'] } });
    expect(pull.run()).toMatchObject(waitingFor('mergeable'));
    expect(pull.after(1).run()).toMatchObject(needing('required_deployments'));
  });

  it('names the rule that needs answered threads resolved', () => {
    const pull = green(
      { threads: [thread()], rules: { resolvedThreads: true } },
      { merge: 'squash', threads: 'never' },
    );
    expect(Object.assign(pull, { assessment: FALSE }).run()).toMatchObject(
      needing('requires every thread to be resolved'),
    );
    expect(pull.posted('### togreen readiness')[0]).toContain('requires every thread to be resolved');
  });

  it('goes into no other base than the expected one, until a person says so', () => {
    const pull = merging();
    pull.next();
    pull.facts.pull.base = 'release';
    expect(pull.run()).toMatchObject(needing('Its base changed from main to release'));
    resume(pull.ledger, pull.facts.pull);
    expect(pull.run()).toMatchObject({ state: 'merged' });
  });

  it('waits for the merge queue', () => {
    expect(merging({ pull: { queueState: 'QUEUED' } }).run()).toMatchObject(waitingFor('the merge queue'));
  });

  it('is not tried again after a refusal', () => {
    const pull = merging();
    pull.results.merge = () => ({ kind: 'refused', reason: 'Not allowed.', passing: false });
    pull.run();
    expect(pull.after(60).run()).toMatchObject(needing('GitHub refused the merge: Not allowed.'));
    expect(pull.given('merge')).toHaveLength(1);
  });
});

describe('a green status that has become untrue', () => {
  it.each([
    ['the run is paused', ({ ledger }) => (ledger.hold = { by: 'person' })],
    ['a list is too long to read', ({ facts }) => facts.truncated.push('threads')],
  ])('is taken back, once, although %s', (_name, halt) => {
    const pull = green({}, { status: true });
    pull.run();
    halt(pull);
    pull.facts.reviewRequests = [COPILOT];
    pull.done.length = 0;
    expect(pull.run()).toMatchObject({ kind: 'wait' });
    expect(pull.done).toMatchObject([{ action: 'setStatus', given: { state: 'pending' } }]);
  });
});

it('obeys a command although its status cannot be written', () => {
  const pull = green({ reviews: [], writers: ['ines-oak'] }, { status: true });
  pull.loseAnswerOf('setStatus');
  pull.say('/togreen cancel', person('ines-oak'));
  expect(pull.run('setStatus')).toMatchObject({ kind: 'finish', state: 'cancelled' });
});
