import { describe, expect, it } from '@jest/globals';
import { asyncLocalStorage } from '@temporalio/activity';
import jsonPatch from 'fast-json-patch';
import { advanceActivity } from '../../../src/activities/engine/advance.js';
import { outcomeOf } from '../../../src/activities/engine/outcome.js';
import { advance } from '../../../src/core/run/advance.js';
import { addEntry } from '../../../src/core/run/entries.js';
import { runStatus } from '../../../src/core/run/status.js';
import { dashboard } from '../../../src/core/run/texts/dashboard.js';
import { Random } from '../../simulation/random.js';
import { withFinding } from '../pull-request.js';

const asJson = (value) => JSON.parse(JSON.stringify(value));
const signal = (name) => ({ kind: 'signal', name, args: [] });

/** Applies an outcome as the workflow does. Everything that reaches the workflow has been through JSON. */
function applied(held, event, outcome) {
  const { delta, step } = asJson(outcome);
  const { run, snapshot, view } = jsonPatch.applyPatch(asJson({ ...held, event }), delta).newDocument;
  return { run, snapshot, view, step: step ?? held.step };
}

/** Handles one event, checks what the workflow then holds, and returns that with the size of each payload. */
function handle(start, first, now) {
  const expected = advance(start, first, now);
  const sizes = [];
  let held = start;
  for (let event = first; event;) {
    const outcome = outcomeOf({ held, event, now }, advance(held, event, now));
    sizes.push(Buffer.byteLength(JSON.stringify(outcome)));
    expect(sizes.length).toBeLessThan(10);
    held = applied(held, event, outcome);
    event = outcome.isPartial && { kind: 'refresh' };
  }
  const status = runStatus(expected.run, expected.snapshot);
  expect(held.run).toEqual(asJson(expected.run));
  expect(held.snapshot).toEqual(asJson(expected.snapshot));
  expect(held.view.status).toEqual(asJson(status));
  expect(held.view.details.join('\n')).toBe(dashboard(status));
  return { held, sizes };
}

function startOf(pull) {
  return asJson({
    run: { ref: pull.state.run.ref, settings: pull.settings },
    snapshot: null,
    step: null,
    view: null,
  });
}

function randomEvent(pull, { step }, random) {
  if (random.chance(0.1)) return signal(random.pick(['nudge', 'pause', 'resume', 'resume', 'overrideCap']));
  if (random.chance(0.05))
    return { kind: 'update', name: 'decide', args: [{ verb: 'approve', findings: 'all' }] };
  if (step.kind === 'wait') {
    if (random.chance(0.2)) pull.push();
    pull.after(1).land(...(random.chance(0.5) ? [`Case ${random.between(1, 99)} is not handled.`] : []));
    return { kind: 'woke' };
  }
  if (random.chance(0.1))
    return { kind: 'failed', failure: { kind: 'passing', message: 'Down.', retryAt: null } };
  if (step.action === 'cleanUp') return { kind: 'done', result: { spentUsd: 0 } };
  return { kind: 'done', result: step.action === 'observe' ? pull.read() : pull.perform(step) };
}

describe("the deltas that a run's workflow applies", () => {
  it.each([1, 2, 3, 4, 5, 6, 7, 8])('give exactly the run and its view, with seed %d', (seed) => {
    const random = new Random(seed);
    const pull = withFinding({}, undefined, random.pick(['auto', 'confirm']));
    let { held } = handle(startOf(pull), { kind: 'started' }, pull.facts.readAt);
    for (let count = 0; count < 60 && held.step.kind !== 'finish'; count++)
      ({ held } = handle(held, asJson(randomEvent(pull, held, random)), pull.facts.readAt));
    expect(pull.actions()).toContain('assess');
  });

  it.each([
    ['that the workflow has a part of', true],
    ['of a new execution', false],
  ])('carry a view %s in several payloads if it is too long for one', (_name, hasView) => {
    const pull = withFinding();
    pull.run('assess');
    const { held } = handle(asJson({ ...pull.state, view: null }), { kind: 'refresh' }, 0);
    const [{ finding }] = Object.values(held.run.ledger.entries);
    for (let index = 0; index < 800; index++)
      addEntry(held.run.ledger, 'review', { ...finding, id: `f${index}`, title: 'x'.repeat(2000) });
    const { sizes } = handle({ ...held, view: hasView ? held.view : null }, { kind: 'started' }, 0);
    expect(sizes.length).toBeGreaterThan(1);
    expect(Math.max(...sizes)).toBeLessThan(2_000_000);
  });
});

describe('a wait', () => {
  const context = { log: { debug: () => undefined } };
  const ask = (held, event, now) => asyncLocalStorage.run(context, advanceActivity, { held, event, now });

  it.each(['auto', 'confirm'])(
    'comes with what its timer or a nudge would lead to later, in tier %s',
    async (tier) => {
      const pull = withFinding({}, undefined, tier);
      let [held, event] = [startOf(pull), { kind: 'started' }];
      let outcome;
      for (;;) {
        outcome = await ask(held, event, pull.facts.readAt);
        held = applied(held, event, outcome);
        if (held.step.kind === 'wait') break;
        event = asJson({
          kind: 'done',
          result: held.step.action === 'observe' ? pull.read() : pull.perform(held.step),
        });
      }
      const prepared = outcome.prepared.flatMap(({ events, outcome }) =>
        events.map((json) => [JSON.parse(json), outcome]),
      );
      expect(prepared).toHaveLength(3);
      for (const [wakeUp, expected] of prepared)
        expect(asJson(await ask(held, wakeUp, pull.facts.readAt + 3_600_000))).toEqual(asJson(expected));
    },
  );
});

describe('a rule that throws', () => {
  async function send(held, event) {
    const context = { log: { debug: () => undefined, error: () => undefined } };
    return applied(
      held,
      event,
      await asyncLocalStorage.run(context, advanceActivity, { held, event, now: 0 }),
    );
  }

  it('parks the run, which says why and goes on after a resume', async () => {
    const pull = withFinding();
    let held = await send(startOf(pull), { kind: 'started' });
    const read = pull.read();
    held = await send(held, {
      kind: 'done',
      result: { ...read, snapshot: { ...read.snapshot, reviewers: null } },
    });
    expect(held.view.status).toMatchObject({
      state: 'needs_human',
      needs: [expect.stringContaining('a fault of its own')],
    });
    expect(held.step).toMatchObject({ action: 'notify' });
    held = await send(held, { kind: 'done', result: {} });
    held = await send(held, signal('resume'));
    held = await send(held, { kind: 'done', result: read });
    expect(held.view.status.state).not.toBe('needs_human');
    expect(held.view.status.findings).toHaveLength(1);
  });
});
