import { describe, expect, it } from '@jest/globals';
import { sortPeoplesPosts } from '../../../src/core/pull/findings/from-people.js';
import { withMarker } from '../../../src/core/pull/record/marker.js';
import { at, bot, comment, facts, person, review, thread, threadComment } from '../../support/facts.js';

const INES = person('ines');
const RUI = person('rui');
const REQUEST = 'Please rename x';
const HOLD = 'Do not merge yet';

const sorted = (changes) => sortPeoplesPosts(facts({ writers: ['marta-fern', 'ines', 'rui'], ...changes }));
const open = (changes) => sorted(changes).findings.filter(({ isOpen }) => isOpen);
const said = (changes = {}) => comment({ author: INES, body: REQUEST, ...changes });
const reviewed = (changes = {}) => review({ author: INES, body: REQUEST, ...changes });
const approval = (changes = {}) =>
  reviewed({ id: '101', state: 'APPROVED', body: '', submittedAt: at(9), ...changes });

function threadOf(first, ...replies) {
  const opened = thread({}, { author: INES, body: REQUEST, ...first });
  opened.comments.push(
    ...replies.map((reply, index) => threadComment({ id: `r${index}`, author: INES, ...reply })),
  );
  return opened;
}

describe('who is heard', () => {
  it.each([
    ['a comment', { comments: [said()] }],
    ['the body of a plain review', { reviews: [reviewed()] }],
    ['the body of an approval', { reviews: [reviewed({ state: 'APPROVED' })] }],
    ['the body of a change request', { reviews: [reviewed({ state: 'CHANGES_REQUESTED' })] }],
    ['a thread', { threads: [threadOf({})] }],
    [
      "a reply in a stranger's thread",
      { threads: [threadOf({ author: person('passer-by'), body: 'A bug' }, { body: REQUEST })] },
    ],
    ['a comment, though TOGREEN_USER_TOKEN is hers', { comments: [said()], userIdentity: INES }],
  ])('a colleague, once, in %s', (_where, posts) => {
    expect(open(posts)).toMatchObject([{ author: 'ines', bot: null, body: REQUEST }]);
  });

  it.each([
    ['a stranger', { comments: [said({ author: person('passer-by') })] }],
    ["a bot with a colleague's name", { comments: [said({ author: bot('ines') })] }],
    ['the operator', { comments: [said({ author: person() })] }],
    ["a colleague's togreen", { comments: [said(withMarker(REQUEST, { kind: 'note', key: 'k' }))] }],
    ['an unsubmitted review', { reviews: [reviewed({ state: 'PENDING' })] }],
    ['praise', { comments: [said({ body: 'LGTM' })] }],
    ['praise in a thread, and thanks for it', { threads: [threadOf({ body: 'Nice!' }, { body: 'Thanks' })] }],
  ])('not %s', (_who, posts) => {
    expect(sorted(posts)).toEqual({ findings: [], setAside: [] });
  });

  it('a request under praise', () => {
    expect(open({ threads: [threadOf({ body: 'Nice!' }, { body: REQUEST })] })).toHaveLength(1);
  });

  it("a stranger's thread is named while it is open, and its text is left out", () => {
    const threads = [threadOf({ author: person('passer-by') })];
    expect(sorted({ threads })).toMatchObject({
      findings: [],
      setAside: [{ why: 'no_write_access', author: 'passer-by' }],
    });
    expect(sorted({ threads: [{ ...threads[0], isResolved: true }] }).setAside).toEqual([]);
  });
});

describe('a hold goes to the operator', () => {
  it.each([
    ['a comment', { comments: [said({ body: HOLD })] }],
    ['an approval', { reviews: [approval({ body: HOLD })] }],
    ['a dismissed review', { reviews: [reviewed({ body: HOLD, state: 'DISMISSED' })] }],
    ['a thread', { threads: [threadOf({ body: HOLD })] }],
    [
      "a reply in a bot's resolved thread",
      { threads: [{ ...threadOf({ author: bot('acme') }, { body: HOLD }), isResolved: true }] },
    ],
  ])('from %s', (_where, posts) => {
    expect(open(posts)).toMatchObject([{ askPerson: 'hold', author: 'ines' }]);
  });

  it("but not from a stranger's reply", () => {
    expect(
      open({ threads: [threadOf({ author: bot('acme') }, { body: HOLD, author: person('passer-by') })] }),
    ).toEqual([]);
  });
});

describe('a later approval', () => {
  it("settles its author's comments and review bodies", () => {
    expect(open({ comments: [said()], reviews: [reviewed(), approval()] })).toEqual([]);
  });

  it.each([
    ["another person's comment", { comments: [said({ author: RUI })] }],
    ['a comment after it', { comments: [said({ createdAt: at(10) })] }],
    ['a comment that is edited after it', { comments: [said({ updatedAt: at(10) })] }],
    ['an open thread', { threads: [threadOf({})] }],
  ])('does not settle %s', (_what, posts) => {
    expect(open({ ...posts, reviews: [approval()] })).toHaveLength(1);
  });
});

describe('the id of a remark', () => {
  const idOf = (changes) => open({ comments: [said(changes)] })[0].id;

  it('changes with its words and its post, and not with its time', () => {
    expect(new Set([idOf({}), idOf({ body: 'Please rename y' }), idOf({ id: '501' })]).size).toBe(3);
    expect(idOf({ updatedAt: at(20) })).toBe(idOf({}));
  });
});

describe('thanks in a thread', () => {
  const answer = (disposition, heard?) => ({
    author: person(),
    body: withMarker('An answer.', { kind: 'reply', id: 'f1', key: 'k', round: 1, disposition, heard }).body,
  });
  const heard = (...replies) =>
    open({ threads: [threadOf({}, ...replies)] })[0].replies.map(({ body }) => body);

  it('are no guidance after the finding is settled', () => {
    expect(heard(answer('fixed'), { body: 'Thanks!' })).toEqual([]);
  });

  it('are guidance while it is left open, where they may mean yes', () => {
    expect(heard(answer('left_open'), { body: 'Looks good' })).toEqual(['Looks good']);
  });

  it('stay heard if a marker names them', () => {
    expect(heard(answer('fixed'), { body: 'Thanks!' }, answer('answered', 'r1'))).toEqual(['Thanks!']);
  });
});
