import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Facts } from '../../src/core/pull/facts.js';
import { corpus, details, harness, SETTLE } from './support.js';
import { HEAD } from '../support/facts.js';

const OPTIONS = { seed: 20261201, numRuns: 150 };

/** Where a body first shows that it has findings. Cut before that, it is just a shorter clean body. */
const ANNOUNCEMENT =
  /<details>(?=\n<summary>(?:<strong>)?(?:Comments suppressed|Previously missed))|comments posted: 1|Outside diff range comments \(1\)\*\*|<!-- greptile_outside_diff -->|high level feedback|Bugs \(2\)|closer look\n\n\w|## Follow-up Comments\n\n<details>|Additional Comments \(1|<details>(?=\n<summary>🧹)/;

function rewritten(facts: Facts, change: (body: string) => string): Facts {
  return {
    ...facts,
    reviews: facts.reviews.map((review) => ({ ...review, body: change(review.body) })),
    comments: facts.comments.map((comment) => ({ ...comment, body: change(comment.body) })),
  };
}

const withHiddenFindings = corpus
  .filter(({ adapter, facts }) => adapter.hidden(facts).some(({ standing }) => standing))
  .map(({ name, adapter, facts }) => {
    const { body } = [...facts.reviews, ...facts.comments].find((post) => ANNOUNCEMENT.test(post.body))!;
    // CodeRabbit's count speaks of threads, so there the first section has to have opened.
    const announced = ANNOUNCEMENT.exec(body)!;
    const shownAt = announced[0].includes('posted')
      ? body.indexOf('<details>') + 9
      : announced.index + announced[0].length;
    const isClean = (changed: string) => {
      const scene = rewritten(facts, (text) => (text === body ? changed : text));
      const hasLanded = adapter.progress(scene, { settle: SETTLE }).state === 'landed';
      return hasLanded && !adapter.hidden(scene).some(({ standing }) => standing);
    };
    return { name, body, shownAt, isClean };
  });

describe.each(withHiddenFindings)('$name', ({ body, shownAt, isClean }) => {
  test('is never clean when it is cut off', () => {
    const cuts = Array.from({ length: body.length - shownAt }, (_, offset) => shownAt + offset);
    expect(cuts.filter((cut) => isClean(body.slice(0, cut)))).toEqual([]);
  });

  test('is never clean when it is nested anew', () => {
    const label = fc.constantFrom(
      'Review details',
      'What changed in this PR',
      'Tips',
      'Prompt for AI Agents',
      'Other',
      '',
    );
    const wrap = label.map((summary) => (text: string) => details(summary, text));
    const editTag = fc
      .tuple(fc.nat(), fc.constantFrom('', '$&$&', '<details>', '</details>'))
      .map(([choice, replacement]) => (text: string) => {
        const tags = [...text.matchAll(/<\/?details[^>]*>/g)];
        const tag = tags[choice % tags.length];
        return tag ? text.slice(0, tag.index) + text.slice(tag.index).replace(tag[0], replacement) : text;
      });
    const quote = fc.constant((text: string) => text.replace(/^/gm, '> '));
    const flatten = fc.constant((text: string) => text.replace(/<\/?(?:details|summary)[^>]*>/g, ''));
    const changes = fc.array(fc.oneof(wrap, editTag, quote, flatten), { minLength: 1, maxLength: 16 });
    fc.assert(
      fc.property(changes, (steps) => {
        expect(isClean(steps.reduce((text, step) => step(text), body))).toBe(false);
      }),
      OPTIONS,
    );
  });
});

test('no body throws, and the same body gives the same remarks', () => {
  const pieces = corpus.flatMap(({ facts }) =>
    [...facts.reviews, ...facts.comments, ...facts.threads.flatMap(({ comments }) => comments)].flatMap(
      ({ body }) => body.split(/(?=[<\n])/),
    ),
  );
  const hazards = [
    '```',
    '`',
    '\0',
    '\r',
    '\ud800',
    '-->',
    `\nhttps://x.test/o/r/blob/${HEAD}/%E0#L1\n**![P1 Badge]`,
  ];
  const piece = fc.oneof(
    fc.constantFrom(...pieces),
    fc.constantFrom(...hazards),
    fc.string({ unit: 'binary' }),
  );
  const bodies = fc.array(piece, { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));
  const scenes = corpus.map(({ adapter, facts }) => ({ adapter, facts }));
  const claude = harness('claude', 'claude', 'Claude Code Review');
  scenes.push({ adapter: claude.adapter, facts: { ...corpus[0]!.facts, checkRuns: [claude.run()] } });

  fc.assert(
    fc.property(bodies, fc.nat(400), (body, kept) => {
      for (const { adapter, facts } of scenes) {
        const scene = rewritten(facts, (text) => text.slice(0, kept) + body);
        scene.checkRuns = facts.checkRuns.map((run) => ({
          ...run,
          output: { title: body, summary: body, text: body },
        }));
        const read = () => [
          adapter.progress(scene, { settle: SETTLE }),
          adapter.hidden(scene),
          adapter.inline(claude.thread(body), scene),
          adapter.request(scene),
          adapter.reviewsUnasked(scene),
        ];
        expect(JSON.stringify(read())).toBe(JSON.stringify(read()));
      }
    }),
    { ...OPTIONS, numRuns: 60 },
  );
});
