import { describe, expect, it } from '@jest/globals';
import { interpretFacts } from '../../../src/bots/interpret.js';
import { byAuthor, setAsideText } from '../../../src/core/pull/findings/set-aside.js';
import { DEFAULT_SETTINGS } from '../../../src/core/settings.js';
import { bot, comment, facts, review, thread } from '../../support/facts.js';

const ACME = bot('acme-review');
const BUG = 'The loop reads past the end.';
const HIDING = `## Pull request overview

<details>
<summary>Comments suppressed due to low confidence (1)</summary>

**src/swap.ts:9**
* The date is parsed in local time.
</details>`;
const byAcme = (changes = {}, body = BUG) => ({ threads: [thread(changes, { author: ACME, body })] });

function read(posts, settings = {}) {
  const { findings, setAside } = interpretFacts(
    facts(posts),
    { ...DEFAULT_SETTINGS, reviewers: [], ...settings },
    [],
  );
  return { open: findings.filter(({ isOpen }) => isOpen), named: setAside.map(setAsideText) };
}

describe('the thread of a bot that is not listed', () => {
  it('is a finding, without its hidden comments', () => {
    const { open, named } = read(byAcme({}, `${BUG}\n<!-- state: 4711 -->`));
    expect(open).toMatchObject([{ bot: 'acme-review', body: BUG, path: 'src/stock.ts' }]);
    expect([open[0].askPerson, named]).toEqual([undefined, []]);
  });

  it('is a finding if togreen knows the bot, too', () => {
    expect(read({ threads: [thread()] }).open).toMatchObject([{ bot: 'copilot' }]);
  });

  it('goes to the operator with otherBots: ask', () => {
    expect(read(byAcme(), { otherBots: 'ask' }).open).toMatchObject([{ askPerson: 'other_bot' }]);
  });

  it.each([
    [{ otherBots: 'ignore' }, 'otherBots is ignore'],
    [{ ignoreBots: ['acme-review'] }, 'ignoreBots names it'],
    [{ ignoreBots: ['Acme-Review[bot]'] }, 'ignoreBots names it'],
  ])('is only named with %j', (settings, why) => {
    expect(read(byAcme(), settings)).toEqual({
      open: [],
      named: [`Ignored, since ${why}: 1 open thread by acme-review.`],
    });
  });

  it('is a finding while ignoreBots names another bot', () => {
    expect(read(byAcme(), { ignoreBots: ['acme'] }).open).toHaveLength(1);
  });

  it('is not named once it is resolved', () => {
    expect(read(byAcme({ isResolved: true }), { otherBots: 'ignore' })).toEqual({ open: [], named: [] });
  });
});

it.each([{ otherBots: 'ignore' }, { otherBots: 'ask' }, { ignoreBots: ['copilot'] }])(
  'a listed bot is heard in spite of %j',
  (settings) => {
    const { open } = read({ threads: [thread()] }, { reviewers: ['copilot'], ...settings });
    expect(open.map(({ askPerson }) => askPerson)).toEqual([undefined]);
  },
);

describe('outside threads', () => {
  it("a known bot's findings count if it is listed, and are named if it is not", () => {
    const posts = { reviews: [review({ body: HIDING })] };
    expect(read(posts, { reviewers: ['copilot'] })).toMatchObject({
      open: [{ path: 'src/swap.ts' }],
      named: [],
    });
    expect(read(posts)).toEqual({
      open: [],
      named: [expect.stringContaining('not in reviewers: 1 finding')],
    });
  });

  it("an unknown bot's comment is named", () => {
    expect(read({ comments: [comment({ author: ACME, body: 'Coverage is 91%.' })] })).toEqual({
      open: [],
      named: ['Not read for findings: 1 post by acme-review outside threads.'],
    });
  });

  it("an unknown bot's request for changes is a finding", () => {
    const reviews = [review({ author: ACME, state: 'CHANGES_REQUESTED', body: BUG })];
    expect(read({ reviews })).toMatchObject({ open: [{ body: BUG, hidden: true }], named: [] });
  });

  it("togreen's own posts as an App are not named", () => {
    expect(read({ viewer: ACME, comments: [comment({ author: ACME, body: 'Round 1' })] }).named).toEqual([]);
  });
});

describe('what is set aside', () => {
  const post = (author, url = 'first', why = 'no_write_access') => ({ author, url, why });

  it('is counted by author and reason, with the first link', () => {
    expect(byAuthor([post('a'), post('a', 'second'), post('a', 'third', 'withdrawn')])).toEqual([
      { ...post('a'), count: 2 },
      { ...post('a', 'third', 'withdrawn'), count: 1 },
    ]);
  });

  it('names 30 authors and counts the rest', () => {
    const groups = byAuthor([...Array.from({ length: 100 }, (_, index) => post(`a${index}`)), post('a0')]);
    expect([groups.length, groups[0].count]).toEqual([31, 2]);
    expect(groups.at(-1)).toMatchObject({ author: 'others', count: 70 });
  });
});
