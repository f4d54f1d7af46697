import { describe, expect, test } from '@jest/globals';
import { BOTS } from '../../src/bots/index.js';
import type { Actor } from '../../src/core/pull/facts.js';
import { titleOf } from '../../src/core/pull/findings/title.js';
import { BOT_IDS } from '../../src/core/settings.js';
import { bot, facts as plainFacts, person } from '../support/facts.js';
import { corpus, isWarning, SETTLE } from './support.js';

describe.each(corpus)('$name', ({ adapter, facts, expected }) => {
  test('has the expected state and findings', () => {
    const { state, evidence } = adapter.progress(facts, { settle: SETTLE });
    const hidden = adapter.hidden(facts).filter(({ standing }) => standing);
    const inline = facts.threads.filter((thread) => !thread.isResolved && adapter.inline(thread, facts));
    const places = [...inline, ...hidden].map(({ path, line }) => ({ path, line }));

    expect(hidden.filter(isWarning)).toEqual([]);
    expect(places).toEqual(expected.findings ?? []);
    expect(state === 'landed' ? (places.length > 0 ? 'findings' : 'clean') : state).toBe(expected.state);
    expect(evidence).not.toEqual([]);
  });

  test('yields text without vendor markup', () => {
    const remarks = [
      ...adapter.hidden(facts),
      ...facts.threads.map((thread) => adapter.inline(thread, facts)),
    ];
    const text = remarks.map((remark) => remark?.body).join('\n');
    expect(text).not.toMatch(
      /<!--|<img|<picture|<\/?d[ld]>|blockquote|Prompt (for|to)|gstatic|cursor\.com|🟠|▶/,
    );
  });

  test('means nothing to the other adapters', () => {
    for (const other of BOTS.filter((candidate) => candidate !== adapter)) {
      expect(other.progress(facts, { settle: SETTLE }).state).toBe('not_started');
      expect(other.hidden(facts)).toEqual([]);
    }
  });

  test.each([
    ['a person with the same login', ({ login }: Actor) => person(login)],
    ['a bot with a longer login', ({ login }: Actor) => bot(`${login}-2`)],
    ['a bot with a prefixed login', ({ login }: Actor) => bot(`my-${login}`)],
  ])('means nothing when it comes from %s', (_, disguise) => {
    const forged = plainFacts({
      reviews: facts.reviews.map((review) => ({ ...review, author: disguise(review.author) })),
      comments: facts.comments.map((comment) => ({ ...comment, author: disguise(comment.author) })),
      statuses: facts.statuses.map((status) => ({ ...status, creator: disguise(status.creator!) })),
      reactions: facts.reactions.map((reaction) => ({ ...reaction, login: `${reaction.login}-2` })),
      checkRuns: facts.checkRuns.map((run) => ({ ...run, app: 'github-actions' })),
    });
    expect(adapter.progress(forged, { settle: SETTLE }).state).toBe('not_started');
    expect(adapter.hidden(forged)).toEqual([]);
    expect(forged.checkRuns.some((run) => adapter.ownsRun(run, forged))).toBe(false);
    expect(forged.statuses.some((status) => adapter.ownsStatus(status))).toBe(false);
  });

  test('is not a review of the next commit', () => {
    const pull = { ...facts.pull, head: 'c'.repeat(40), pushedAt: facts.readAt };
    const pushed = { ...facts, pull, checkRuns: [], statuses: [] };
    expect(adapter.progress(pushed, { settle: SETTLE }).state).not.toBe('landed');
  });
});

test.each(corpus.filter(({ also }) => also))('$name has the expected text', ({ adapter, facts, also }) => {
  const { bodyLacks = [], ...fields } = also!;
  const remark = [
    ...facts.threads.map((thread) => adapter.inline(thread, facts)),
    ...adapter.hidden(facts),
  ][0]!;
  expect({ ...remark, title: titleOf(remark.body) }).toMatchObject(fields);
  expect(bodyLacks.filter((text) => remark.body.includes(text))).toEqual([]);
});

test('every bot id has one adapter, with its own way to ask', () => {
  expect(BOTS.map(({ id }) => id)).toEqual(BOT_IDS);
  expect(BOTS.map((adapter) => adapter.request(plainFacts()))).toEqual([
    { via: 'reviewer', login: 'copilot-pull-request-reviewer[bot]' },
    ...[
      '@coderabbitai review',
      '@codex review',
      '@greptileai review',
      '/gemini review',
      'bugbot run',
      '@sourcery-ai review',
      '@claude review once',
    ].map((body) => ({ via: 'comment', body })),
    { via: 'none' },
    ...['/devin review', '@cubic-dev-ai review', '/agentic_review'].map((body) => ({ via: 'comment', body })),
  ]);
});
