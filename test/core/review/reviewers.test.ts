import { expect, test } from '@jest/globals';
import { BOTS } from '../../../src/bots/index.js';
import type { Review } from '../../../src/core/pull/facts.js';
import { verdictKey } from '../../../src/core/pull/gate/verdict.js';
import { findingsIn } from '../../support/findings.js';
import { chooseBots } from '../../../src/core/pull/reviewers/reviewer.js';
import { standingApprovals } from '../../../src/core/pull/reviewers/opinions.js';
import { at, bot, facts, HEAD, OLD, person, reaction, review } from '../../support/facts.js';

const says = (state: Review['state'], body = '', author = person()) => review({ state, body, author });
const asks = (body: string) => says('CHANGES_REQUESTED', body);

test.each([
  ['a second request', [asks('One'), asks('Two'), asks('')], ['One', 'Two']],
  ['a comment', [asks('One'), says('COMMENTED', 'Ping')], ['One']],
  ['an approval', [asks('One'), says('APPROVED'), asks('Two')], ['Two']],
  ['a dismissal', [asks('One'), says('DISMISSED', 'Two')], []],
  [
    'the approval of a bot of the same name',
    [asks('One'), says('APPROVED', '', bot(person().login))],
    ['One'],
  ],
])('what stands of a request for changes after %s', (_, reviews, bodies) => {
  expect(findingsIn(facts({ reviews })).map(({ body }) => body)).toEqual(bodies);
});

test('an unsubmitted review takes no approval back', () => {
  expect(standingApprovals(facts({ reviews: [says('APPROVED'), says('PENDING')] }))).toHaveLength(1);
});

test.each([
  ['codex', { reactions: [reaction({ login: 'chatgpt-codex-connector', createdAt: at(-5) })] }],
  ['greptile', { pull: { body: `<!-- greptile_comment -->\nLast reviewed commit: /commit/${HEAD}` } }],
])('`reviewers: auto` finds %s though it has posted nothing', (id, scene) => {
  const { required } = chooseBots(
    { known: BOTS, declared: [], unknown: [] },
    { reviewers: 'auto', optionalReviewers: [], ignoreBots: [] },
    facts(scene),
    [],
  );
  expect(required.map((found) => found.id)).toEqual([id]);
});

test.each(['claude', 'cursor'])(
  '`reviewers: auto` takes no reaction by a person named %s for a bot',
  (login) => {
    const scene = facts({ reactions: [reaction({ login, content: 'heart' })] });
    expect(
      chooseBots(
        { known: BOTS, declared: [], unknown: [] },
        { reviewers: 'auto', optionalReviewers: [], ignoreBots: [] },
        scene,
        [],
      ).required,
    ).toEqual([]);
  },
);

test("a verdict's key changes only with the verdicts on its own commit, and with the attempt", () => {
  const on = (sha: string) => [{ key: 'k', sha, verdict: 'rework' as const }];
  expect(verdictKey(HEAD, on(OLD))).toBe(verdictKey(HEAD, []));
  expect(new Set([verdictKey(HEAD, []), verdictKey(HEAD, on(HEAD)), verdictKey(HEAD, [], 1)]).size).toBe(3);
});
