import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { workflowIdOf } from '../../src/core/pull-ref.js';
import {
  applyBrief,
  applyFoundRuns,
  applyHandOver,
  applyResume,
  isReport,
} from '../../src/core/queues/apply.js';
import { queueIdOf, stackIdOf } from '../../src/core/queues/group.js';
import { isOver } from '../../src/core/queues/plan.js';
import { applyPoll, isReadDue } from '../../src/core/queues/polling.js';
import { holds, keepsMergeTurn } from '../../src/core/run/turns.js';
import { turnsFor } from '../../src/core/run/steps/table.js';
import { handOver, wait } from '../../src/core/run/step.js';
import { listed, queueOf, repo, settings, stackOf } from './groups.js';

describe('a queue', () => {
  test('deals turns oldest first, whoever asked first', () => {
    const queue = queueOf(listed(3), listed(1), listed(2));
    for (const number of [3, 2, 1]) queue.report(number, { asked: { agent: 'a', merge: 'm' } });
    expect(queue.grant()).toEqual(['merge 1', 'agent 1', 'agent 2']);
    queue.report(1, { state: 'merged' });
    expect(queue.grant()).toEqual(['merge 2', 'agent 3']);
  });

  test('never exceeds a limit, and leaves no turn idle that a run asks for', () => {
    const ticket = fc.constantFrom(undefined, 'a', 'b');
    const asked = fc.record({ agent: ticket, merge: ticket });
    const reports = fc.array(fc.tuple(fc.integer({ min: 1, max: 5 }), asked), { maxLength: 30 });
    const property = fc.property(reports, (events) => {
      const queue = queueOf(...[1, 2, 3, 4, 5].map((number) => listed(number)));
      for (const [index, [number, wishes]] of events.entries()) {
        const before = queue.roster.members[number - 1].run?.asked ?? {};
        // `a` keeps a request up, and `b` makes a new one.
        const renew = (turn) => wishes[turn] && ((wishes[turn] === 'a' && before[turn]) || `t${index}`);
        queue.report(number, { asked: { agent: renew('agent'), merge: renew('merge') } });
        queue.grant();
        for (const [turn, limit] of Object.entries({ agent: 2, merge: 1 })) {
          const asking = queue.roster.members.filter(({ run }) => run?.asked[turn]);
          const holding = asking.filter(({ run, granted }) => holds({ asked: run.asked, granted }, turn));
          expect(holding).toHaveLength(Math.min(limit, asking.length));
        }
      }
    });
    fc.assert(property, { seed: 6, numRuns: 100 });
  });

  test('counts a turn that a terminated queue gave', () => {
    const queue = queueOf(listed(1), listed(2));
    queue.report(1, { asked: { merge: 'new' } });
    queue.report(2, { asked: { merge: 'old' }, granted: { merge: 'old' } });
    expect(queue.grant()).toEqual([]);
  });

  test('is done only after a read that follows the last ending, and a moved head voids that', () => {
    const queue = queueOf(listed(1));
    queue.report(1, { state: 'green' });
    expect([queue.status().state, isOver(queue.config, queue.roster)]).toEqual(['working', false]);
    queue.readMembers();
    expect([queue.status().state, isOver(queue.config, queue.roster)]).toEqual(['done', true]);
    queue.readMembers({ 1: { head: 'newer' } });
    expect([queue.status().state, queue.actions()]).toEqual(['working', ['start 1']]);
  });

  test("does not take another run's green for an approval, or restart what a person cancelled", () => {
    const queue = queueOf(listed(1), listed(2));
    queue.report(1, { state: 'green', tie: 'joined' });
    queue.report(2, { state: 'cancelled' });
    queue.readMembers();
    expect(queue.actions()).toEqual(['start 1']);
  });

  test('has a run read again when a merge puts it in conflict', () => {
    const queue = queueOf(listed(1), listed(2));
    for (const number of [1, 2]) queue.report(number);
    queue.readMembers({ 2: { isConflicting: true } });
    expect(queue.actions()).toEqual(['brief 2']);
  });

  test('holds back a pull request that is stacked on another', () => {
    const queue = queueOf(listed(1), listed(2, { base: 'b1' }));
    expect(queue.actions()).toEqual(['start 1']);
    expect(queue.status().pulls[1]).toMatchObject({ state: 'blocked', summary: 'waiting for #1 to land' });
  });

  test('holds a child until it is retargeted, and never lets it merge into a dead branch', () => {
    const queue = queueOf(listed(1), listed(2, { base: 'b1' }));
    queue.report(1);
    queue.readMembers({ 1: { state: 'merged' } });
    expect(queue.actions()).toEqual(['brief 1']);
    queue.report(1, { state: 'merged' });
    expect(queue.actions()).toEqual([]);
    queue.readMembers({ 2: { endedParent: 1 } });
    expect([queue.actions(), queue.status().state]).toEqual([[], 'needs_human']);
    expect(queue.status().pulls[1].needs).toEqual([expect.stringContaining('Retarget it')]);
    queue.readMembers({ 2: { base: 'main', endedParent: null } });
    expect(queue.actions()).toEqual(['start 2']);
  });

  test('checks a green again after a conflict, and when the command is run again', () => {
    const queue = queueOf(listed(1), listed(2));
    for (const number of [1, 2]) queue.report(number, { state: 'green' });
    queue.readMembers({ 2: { isConflicting: true } });
    expect(queue.actions()).toEqual(['start 2']);
    applyResume(queue.roster);
    expect(queue.actions()).toEqual(['start 1', 'start 2']);
  });

  test('hands a fork to a person after the other moves, and once for each head', () => {
    const queue = queueOf(listed(1, { isFork: true, refusal: 'A fork.' }), listed(2));
    expect(queue.actions()).toEqual(['start 2']);
    queue.report(2, { state: 'green' });
    expect(queue.actions()).toEqual(['handOver 1']);
    applyHandOver(queue.roster, queue.roster.members[0], 'h1');
    queue.readMembers({ 1: { hasHumanLabel: true } });
    expect(queue.status().state).toBe('done');
    queue.readMembers({ 1: { hasHumanLabel: false } });
    expect([queue.actions(), queue.status().state]).toEqual([[], 'needs_human']);
  });

  test('reads after a change, while a push is unread, and otherwise at every 30th poll', () => {
    const queue = queueOf(listed(1));
    const readsIn = (polls, digest) =>
      [...Array(polls).keys()].filter(() => {
        applyPoll(queue.config, queue.roster, digest);
        expect(queue.status().state).toBe('needs_human');
        const isDue = isReadDue(queue.roster);
        if (isDue) queue.readMembers();
        return isDue;
      });
    queue.report(1, { state: 'needs_human' });
    queue.readMembers();
    expect(readsIn(70, 'one')).toEqual([0, 1, 30, 60]);
    expect(readsIn(5, 'other')).toEqual([0, 1]);
    queue.report(1, { state: 'needs_human', head: 'newer' });
    expect(readsIn(3, 'other')).toEqual([0, 1, 2]);
  });

  test('takes no malformed signal for a report', () => {
    const report = { number: 1, state: 'waiting', summary: '', needs: [], asked: {} };
    const faults = [{ state: 'odd' }, { summary: 1 }, { needs: [null] }, { asked: null }];
    const payloads = [report, undefined, 'junk', ...faults.map((fault) => ({ ...report, ...fault }))];
    expect(payloads.filter(isReport)).toEqual([report]);
  });

  test("believes a run over an older look at Temporal, and knows a stranger's run in place of its own", () => {
    const queue = queueOf(listed(1), listed(2));
    queue.report(2);
    const askedAt = queue.roster.clock;
    queue.report(1, { state: 'green' });
    const shown = { state: 'working', summary: 'fixing', head: null, round: 0 };
    const found = [1, 2].map((number) => ({ number, isRunning: true, coordinator: null, shown }));
    applyFoundRuns(queue.roster, found, queueIdOf(repo), askedAt);
    expect(queue.roster.members.map(({ run }) => `${run.state} ${run.tie}`)).toEqual([
      'green started',
      'working other',
    ]);
  });
});

describe('a stack', () => {
  const landed = { state: 'merged', mergeCommit: 'squashed' };

  test('lets neither a merge nor an agent at a conflict until the landing below is taken in', () => {
    const stack = stackOf();
    stack.updateFromBase({ kind: 'needless' });
    stack.report(2, { asked: { merge: 'm' } });
    expect(stack.grant()).toEqual([]);

    stack.readMembers({ 1: landed });
    stack.report(2, { asked: { merge: 'm', base: 'b' } });
    expect(stack.grant()).toEqual([]);
    expect(stack.updateFromBase({ kind: 'conflict' })).toMatchObject({
      ...{ base: 'main', commit: 'squashed' },
      landed: { number: 1, head: 'h1' },
    });
    expect(stack.grant()).toEqual(['base 2', 'merge 2']);
  });

  test.each([
    ['has landed', { 1: landed, 2: { base: 'main' } }, []],
    ['is still open', {}, ['base 2']],
  ])('reads before it lets a run at a conflict, and finds that the one below %s', (_, changes, grants) => {
    const stack = stackOf();
    stack.updateFromBase({ kind: 'needless' });
    stack.report(2, { asked: { base: 'b' } });
    expect([stack.grant(), isReadDue(stack.roster)]).toEqual([[], true]);
    stack.readMembers(changes);
    stack.report(2, { asked: { base: 'b' } });
    expect(stack.grant()).toEqual(grants);
  });

  test('stops above a pull request that was closed, and at one that was retargeted', () => {
    for (const [changes, need] of [
      [{ 1: { state: 'closed' } }, '#1 below it is closed'],
      [{ 2: { base: 'release' } }, 'It targets release and not b1'],
    ]) {
      const stack = stackOf();
      stack.report(2, { asked: { merge: 'm' } });
      stack.readMembers(changes);
      expect(stack.grant()).toEqual([]);
      expect(stack.status().pulls[1]).toMatchObject({
        state: 'needs_human',
        needs: [expect.stringContaining(need)],
      });
    }
  });

  test.each(['paused', 'cancelled'])('pushes nothing to a member whose run is %s', (state) => {
    const stack = stackOf();
    stack.updateFromBase({ kind: 'needless' });
    stack.report(1, { head: 'newer' });
    stack.report(2, { state });
    stack.readMembers({ 1: { head: 'newer' } });
    applyBrief(stack.roster.members[1]);
    expect(stack.actions()).toEqual([]);
    expect(stack.status().pulls[1].needs).toEqual([expect.stringContaining(`Its run is ${state}`)]);
    stack.report(2);
    expect(stack.actions()).toEqual(['updateFromBase 2']);
  });

  test.each([null, queueIdOf(repo)])(
    'pushes nothing to a run that was paused before, in the group %s',
    (coordinator) => {
      const stack = stackOf();
      const shown = { state: 'paused', summary: 'paused', head: 'h2', round: 0 };
      const found = [{ number: 2, isRunning: true, coordinator, shown }];
      applyFoundRuns(stack.roster, found, stackIdOf(repo, 1), stack.roster.clock);
      stack.readMembers();
      expect(stack.actions()).toEqual(['start 1', 'brief 2']);
      expect(stack.status().pulls[1].needs).toEqual([expect.stringContaining('Its run is paused')]);
    },
  );

  test('asks a person when GitHub does not rebase a native one, and goes on once it is rebased', () => {
    const stack = stackOf(true);
    for (let waited = 0; waited <= settings.wait.review; waited += settings.wait.poll) {
      expect(stack.status().state).toBe('working');
      stack.readMembers({ 1: landed });
      stack.updateFromBase({ kind: 'awaited' });
    }
    expect(stack.status().state).toBe('needs_human');
    expect(stack.status().pulls[1].needs).toEqual([expect.stringContaining('Rebase the stack')]);
    stack.readMembers();
    stack.updateFromBase({ kind: 'needless' });
    expect(stack.status().pulls[1].needs).toEqual([]);
  });

  test('merges no base into a native one, and waits for its rebase', () => {
    const stack = stackOf(true);
    expect(stack.actions()).toEqual(['start 1', 'start 2']);
    stack.report(2, { asked: { base: 'b' } });
    expect(stack.grant()).toEqual([]);
    expect(stack.status().pulls[1].needs).toEqual([expect.stringContaining('Rebase the stack')]);

    stack.report(2, { asked: { merge: 'm' } });
    stack.readMembers({ 1: landed });
    stack.updateFromBase({ kind: 'awaited' });
    expect([stack.grant(), stack.actions(), stack.status().state]).toEqual([[], [], 'working']);
  });
});

test('a run keeps its turn to merge while it lands, and not while it needs a fix or a person', () => {
  const fix = { kind: 'act', action: 'fix', given: { goal: { kind: 'conflict' } } };
  const steps = [wait('waiting for CI'), { kind: 'act', action: 'review' }, fix, handOver(['Look.'])];
  expect(steps.map((step) => keepsMergeTurn(step, { isLanding: true }, false))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(keepsMergeTurn(steps[0], { isLanding: false }, false)).toBe(false);
  expect(steps.map((step) => turnsFor(step, settings))).toEqual([[], ['agent'], ['base', 'agent'], []]);
});

test('a queue, a stack and a run never share a workflow id', () => {
  expect(new Set([queueIdOf(repo), stackIdOf(repo, 1), workflowIdOf({ ...repo, number: 1 })]).size).toBe(3);
});
