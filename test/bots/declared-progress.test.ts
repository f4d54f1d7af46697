import { describe, expect, it } from '@jest/globals';
import { declaredBot } from '../../src/bots/declared/index.js';
import {
  at,
  bot,
  checkRun,
  comment,
  commitStatus,
  facts,
  OLD,
  review,
  workflowRun,
} from '../support/facts.js';

const ACME = bot('acme');
const declared = (check?) => declaredBot({ login: 'acme[bot]', check }, 'acme');
const progress = (check, posts) => declared(check).progress(facts(posts), { settle: 0 });
const byAcme = (changes = {}) => review({ author: ACME, body: 'All is well.', ...changes });

describe('a declared reviewer with a check', () => {
  const run = (changes = {}) => ({ checkRuns: [checkRun({ name: 'Review', ...changes })] });
  const status = (changes = {}) => ({ statuses: [commitStatus({ context: 'review', ...changes })] });

  it.each([
    ['its check has passed', run(), { state: 'landed' }],
    ['its check is neutral', run({ conclusion: 'neutral' }), { state: 'landed' }],
    ['it skipped only some files', run({ output: { title: '3 files skipped' } }), { state: 'landed' }],
    [
      'it has posted, and its check still runs',
      { ...run({ status: 'in_progress' }), reviews: [byAcme()] },
      { state: 'running' },
    ],
    ['it has posted, and has no check yet', { reviews: [byAcme()] }, { state: 'not_started' }],
    ['only another check has passed', run({ name: 'Preview' }), { state: 'not_started' }],
    ['its check has failed', run({ conclusion: 'failure' }), { state: 'failed' }],
    ['its job was skipped', run({ conclusion: 'skipped' }), { state: 'unavailable' }],
    [
      'its passing check says that it skipped',
      run({ output: { title: 'Review skipped' } }),
      { obstacle: 'skipped' },
    ],
    [
      'its passing check names a limit',
      run({ output: { summary: 'Monthly quota exceeded' } }),
      { obstacle: 'quota' },
    ],
    ['its status has passed', status(), { state: 'landed' }],
    ['its status is pending', status({ state: 'pending' }), { state: 'running' }],
    ['its status has failed', status({ state: 'failure' }), { obstacle: 'error' }],
    ['its passing status names a limit', status({ description: 'Rate limited' }), { obstacle: 'rate_limit' }],
  ])('when %s', (_when, posts, expected) => {
    expect(progress('review', posts)).toMatchObject(expected);
  });

  it('may be named as `workflow / job`, which leaves that job of another workflow to CI', () => {
    const owns = (name) =>
      declared('AI / test').ownsRun(checkRun(), facts({ workflowRuns: [workflowRun({ name })] }));
    expect([owns('AI'), owns('CI')]).toEqual([true, false]);
  });

  it('may be the job of a called workflow', () => {
    expect(progress('review', run({ name: 'call / review' })).state).toBe('landed');
  });
});

describe('a declared reviewer without a check', () => {
  const said = (body, createdAt = at(5)) => ({ comments: [comment({ author: ACME, body, createdAt })] });

  it.each([
    ['it has reviewed the head', { reviews: [byAcme()] }, 'landed'],
    ['it has approved without a word', { reviews: [byAcme({ body: '', state: 'APPROVED' })] }, 'landed'],
    ['it has reviewed an older commit', { reviews: [byAcme({ commit: OLD })] }, 'not_started'],
    ['its review only carries a reply', { reviews: [byAcme({ body: '' })] }, 'not_started'],
    ['its review was dismissed', { reviews: [byAcme({ state: 'DISMISSED' })] }, 'dismissed'],
    ['its review is a notice', { reviews: [byAcme({ body: 'You are out of credits.' })] }, 'unavailable'],
    [
      'its long review speaks of a limit',
      { reviews: [byAcme({ body: 'If the quota is exceeded, it retries. '.repeat(20) })] },
      'landed',
    ],
    ['it has only commented', said('Working on it'), 'inconclusive'],
    ['it commented before the push', said('Working on it', at(-5)), 'not_started'],
  ])('when %s', (_when, posts, state) => {
    expect(progress(undefined, posts).state).toBe(state);
  });
});
