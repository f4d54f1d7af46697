import { describe, expect, it } from '@jest/globals';
import { verdictReview } from '../../../src/core/pull/record/verdict-review.js';
import { advance } from '../../../src/core/run/advance.js';
import { emptyLedger } from '../../../src/core/run/ledger.js';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.js';
import { person, review } from '../../support/facts.js';
import { green, withFinding } from '../pull-request.js';
import { needing, waitingFor } from '../steps.js';

const READ = { action: 'observe' };
const FAILED = {
  kind: 'failed',
  failure: { kind: 'passing', message: 'GitHub is down.', retryAt: null },
} as const;
const signal = (name, ...args) => ({ kind: 'signal', name, args }) as const;

describe('advance', () => {
  it('changes neither the state nor the event, through a whole round', () => {
    const pull = withFinding();
    const send = pull.send.bind(pull);
    pull.send = (event) => {
      const input = [pull.state, event];
      const before = JSON.stringify(input);
      const advanced = send(event);
      expect(JSON.stringify(input)).toBe(before);
      return advanced;
    };
    pull.run();
    expect(pull.land().run()).toMatchObject({ state: 'green' });
  });

  it('fills in what an older release did not store', () => {
    const { ref } = green().state.run;
    const carried = { ledger: { rounds: 2 }, activity: { state: 'waiting', summary: 'waiting', needs: [] } };
    const stored = { ref, settings: { maxRounds: 7, wait: { poll: 5 } }, carried };
    const { run, step } = advance({ run: stored, snapshot: null, step: null }, { kind: 'started' }, 0);
    expect(step).toMatchObject(READ);
    expect(run.ledger).toEqual({ ...emptyLedger(), rounds: 2 });
    expect(run.settings).toEqual({
      ...DEFAULT_SETTINGS,
      maxRounds: 7,
      wait: { ...DEFAULT_SETTINGS.wait, poll: 5 },
    });
    expect(run).toMatchObject({
      activity: carried.activity,
      turns: { asked: {}, granted: {} },
      ending: null,
    });
    expect(run).not.toHaveProperty('carried');
  });
});

describe('an answer of the agent whose post fails', () => {
  it("is not paid for again, if it is the gate's review", () => {
    const pull = green({}, { gate: true });
    pull.results.review = () => ({ kind: 'done', costUsd: 1, issues: [] });
    pull.run('postVerdict');
    pull.send(FAILED);
    expect(pull.run('postVerdict')).toMatchObject({ given: { verdict: { verdict: 'approved' } } });
    expect(pull.given('review')).toHaveLength(1);
    expect(pull.ledger.spentUsd).toBe(1);
  });

  it('does not hide a spent budget once it has been posted after all', () => {
    const pull = green({}, { gate: true, budget: { usd: 1 } });
    pull.results.review = () => ({
      kind: 'done',
      costUsd: 1,
      issues: [{ path: null, line: null, problem: 'It leaks.', fix: 'Close it.' }],
    });
    pull.results.postVerdict = ({ verdict, issues }) => {
      pull.facts.reviews.push(
        review({ id: '77', author: person(), body: verdictReview(verdict, issues).body }),
      );
      return null;
    };
    pull.loseAnswerOf('postVerdict');
    pull.run();
    pull.send(signal('resume'));
    expect(pull.run()).toMatchObject({ state: 'capped' });
  });

  it('is not paid for again, if it is the sweep', () => {
    const pull = withFinding({ maxRounds: 1 });
    pull.run();
    expect(pull.land('The total is still wrong.').run('sweep')).toMatchObject({ action: 'sweep' });
    pull.send({ kind: 'done', result: { kind: 'done', costUsd: 1, view: 'The design is sound.' } });
    expect(pull.settle()).toMatchObject({ action: 'comment' });
    pull.send(FAILED);
    pull.run();
    expect(pull.actions()).not.toContain('sweep');
    expect(pull.posted().at(-1)).toContain('The design is sound.');
  });
});

describe('an agent whose worker dies during each call', () => {
  const failEach = (pull, isUnreported) => {
    let calls = 0;
    for (; calls < 20 && pull.next().kind === 'act'; calls++)
      pull.send({ ...FAILED, failure: { ...FAILED.failure, isUnreported } });
    return calls;
  };

  it('parks the run, which the budget would never do', () => {
    const pull = withFinding();
    pull.run('assess');
    expect(failEach(pull, true)).toBe(8);
    expect(pull.status().needs).toEqual([expect.stringContaining('during 8 calls of the agent')]);
  });

  it('is not confused with an outage that the step reports itself', () => {
    const pull = withFinding();
    pull.run('assess');
    expect(failEach(pull, undefined)).toBe(20);
  });
});

describe('cancelling during a step', () => {
  it('interrupts it, and ends the run with the cost that the worker has counted', () => {
    const pull = withFinding();
    pull.run('fix');
    expect(pull.send(signal('cancel'))).toMatchObject({ step: null, cancelsStep: true });
    pull.receiptsUsd = 2;
    pull.send(FAILED);
    expect(pull.settle()).toMatchObject({ kind: 'finish', state: 'cancelled' });
    expect(pull.ledger.spentUsd).toBe(2);
  });

  it('keeps the result of a step that finished anyway, and does not interrupt the clean-up', () => {
    const pull = withFinding();
    const push = pull.run('push');
    pull.send(signal('cancel'));
    pull.send({ kind: 'done', result: pull.perform(push) });
    expect(pull.send(signal('cancel')).cancelsStep).toBe(false);
    expect(pull.settle()).toMatchObject({ state: 'cancelled' });
    expect(pull.ledger.rounds).toBe(1);
  });
});

describe('a nudge', () => {
  it('ends a wait, whose timer then starts no second read', () => {
    const pull = green({ reviews: [] });
    pull.run();
    expect(pull.send(signal('nudge')).step).toMatchObject(READ);
    expect(pull.send({ kind: 'woke' }).step).toBeNull();
  });

  it.each([
    [{ quiet: true }, 'needs_human'],
    [undefined, 'working'],
  ])('with %j leaves a run that needed a person showing %s', (how, state) => {
    const pull = withFinding({}, undefined, 'confirm');
    pull.run();
    expect(pull.send(signal('nudge', how))).toMatchObject({ step: READ, run: { activity: { state } } });
  });

  it('during a read leads to another read instead of a wait', () => {
    const pull = green({ reviews: [] });
    pull.run();
    pull.send({ kind: 'woke' });
    expect(pull.send(signal('nudge', { quiet: true }))).toMatchObject({ step: null, cancelsStep: false });
    expect(pull.send({ kind: 'done', result: pull.read() }).step).toMatchObject(READ);
  });
});

describe('a run in a queue', () => {
  function queued(parent?) {
    const pull = withFinding();
    pull.state.run.coordinator = 'queue';
    const send = pull.send.bind(pull);
    const reports = [];
    pull.send = (event) => {
      const advanced = send(event.kind === 'started' ? { ...event, parent } : event);
      if (advanced.report) reports.push(advanced.report);
      return advanced;
    };
    expect(pull.run()).toMatchObject(waitingFor('its turn with the agent'));
    return { pull, reports, ticket: reports.at(-1).payload.asked.agent };
  }

  it('asks for a turn, and calls the agent only when that very request is granted', () => {
    const { pull, ticket } = queued();
    expect(pull.send(signal('grant', 'agent', 'an older ticket')).step).toBeNull();
    expect(pull.send(signal('grant', 'agent', ticket)).step).toMatchObject(READ);
    expect(pull.settle()).toMatchObject({ action: 'assess' });
  });

  it('gives the turn back when it no longer needs the agent', () => {
    const { pull, reports, ticket } = queued();
    pull.send(signal('grant', 'agent', ticket));
    pull.run('push');
    expect(reports.at(-1).payload.asked.agent).toBeUndefined();
  });

  it('loses its turn when it is paused, and asks with a new ticket afterwards', () => {
    const { pull, reports, ticket } = queued();
    pull.send(signal('grant', 'agent', ticket));
    pull.send(signal('pause'));
    expect(reports.at(-1).payload.asked.agent).toBeUndefined();
    pull.after(1).send(signal('resume'));
    expect(pull.settle()).toMatchObject(waitingFor('its turn with the agent'));
    expect(pull.send(signal('grant', 'agent', ticket)).step).toBeNull();
  });

  it('goes on alone if the queue that it had joined is gone', () => {
    const { pull } = queued();
    pull.send({ kind: 'undelivered', to: 'queue' });
    expect(pull.settle()).toMatchObject({ action: 'assess' });
  });

  it('asks for a person if the queue that started it is gone', () => {
    const { pull } = queued('queue');
    pull.send({ kind: 'undelivered', to: 'queue' });
    expect(pull.settle()).toMatchObject(needing('that started this run is gone'));
  });
});
